//! Reads the wire format back, after the host has masked it.

use std::str::{Bytes, Split};

use serde_json::{Map, Value};

use super::{DIGITS, Error, MORE, SEPARATOR, tag};

/// Far deeper than any reply, and shallow enough for the plugin's stack.
const MAX_DEPTH: usize = 128;

/// Decodes a reply. What the host masked stays masked, and costs no more than the string that it was in.
pub fn decode(reply: &str) -> Result<Value, Error> {
    let mut pieces = reply.strip_suffix(SEPARATOR).ok_or(Error::Damaged)?.split(SEPARATOR);
    let structure = pieces.next().unwrap_or_default().bytes();
    Decoder { structure, pieces, words: Vec::new() }.whole().ok_or(Error::Damaged)
}

struct Decoder<'a> {
    structure: Bytes<'a>,
    pieces: Split<'a, &'static str>,
    words: Vec<String>,
}

impl Decoder<'_> {
    fn whole(mut self) -> Option<Value> {
        let tag = self.digit()?;
        let value = self.value(tag, MAX_DEPTH)?;
        (self.structure.next().is_none() && self.pieces.next().is_none()).then_some(value)
    }

    fn digit(&mut self) -> Option<u8> {
        let byte = self.structure.next()?;
        DIGITS.iter().position(|&digit| digit == byte).map(|digit| digit as u8)
    }

    fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(3) {
            let digit = self.digit()?;
            number |= u64::from(digit & !MORE) << shift;
            if digit & MORE == 0 {
                return Some(number);
            }
        }
        None
    }

    fn value(&mut self, tag: u8, depth_left: usize) -> Option<Value> {
        Some(match tag {
            tag::NULL => Value::Null,
            tag::FALSE => false.into(),
            tag::TRUE => true.into(),
            tag::UNSIGNED => self.number()?.into(),
            tag::NEGATIVE => (!self.number()?.cast_signed()).into(),
            tag::FLOAT => f64::from_bits(self.number()?).into(),
            tag::TEXT => self.text()?.into(),
            tag::WORD => self.word()?.into(),
            tag::LIST => self.values(depth_left)?.into(),
            tag::OBJECT => object(self.values(depth_left)?)?.into(),
            _ => return None,
        })
    }

    fn values(&mut self, depth_left: usize) -> Option<Vec<Value>> {
        let depth_left = depth_left.checked_sub(1)?;
        let mut values = Vec::new();
        loop {
            match self.digit()? {
                tag::END => return Some(values),
                tag => values.push(self.value(tag, depth_left)?),
            }
        }
    }

    fn text(&mut self) -> Option<String> {
        let pieces: Option<Vec<_>> = (0..=self.number()?).map(|_| self.pieces.next()).collect();
        Some(pieces?.join(SEPARATOR))
    }

    fn word(&mut self) -> Option<String> {
        let place = usize::try_from(self.number()?).ok()?;
        if place == self.words.len() {
            let bytes: Option<Vec<u8>> = (0..self.number()?).map(|_| self.number()?.try_into().ok()).collect();
            self.words.push(String::from_utf8(bytes?).ok()?);
        }
        self.words.get(place).cloned()
    }
}

fn object(keys_and_values: Vec<Value>) -> Option<Map<String, Value>> {
    let mut rest = keys_and_values.into_iter();
    let mut object = Map::new();
    while let Some(key) = rest.next() {
        let key = match key {
            Value::String(key) => key,
            number => number.to_string(),
        };
        object.insert(key, rest.next()?);
    }
    Some(object)
}
