//! Writes any serialisable value in the wire format, in the shape that `serde_json` would give it.

use std::collections::HashMap;

use serde::ser::{self, Serialize};

use super::{DIGITS, Error, MAX_BYTES, MORE, SEPARATOR, UNMASKED, tag};

/// Encodes a reply, or refuses one that the host would cut.
pub fn encode<T: Serialize>(value: &T) -> Result<String, Error> {
    let mut encoder = Encoder::default();
    value.serialize(&mut encoder)?;
    let reply = [&encoder.structure, SEPARATOR, &encoder.text].concat();
    if reply.len() > MAX_BYTES { Err(Error::TooLarge(reply.len())) } else { Ok(reply) }
}

#[derive(Default)]
struct Encoder {
    structure: String,
    text: String,
    words: HashMap<String, u64>,
    strings_are_words: bool,
}

type Written = Result<(), Error>;

impl Encoder {
    fn digit(&mut self, digit: u8) {
        self.structure.push(char::from(DIGITS[usize::from(digit)]));
    }

    fn number(&mut self, mut number: u64) {
        while number >= 8 {
            self.digit(MORE | (number & 7) as u8);
            number >>= 3;
        }
        self.digit(number as u8);
    }

    fn tagged(&mut self, tag: u8, number: u64) {
        self.digit(tag);
        self.number(number);
    }

    fn word(&mut self, word: &str) {
        if let Some(&place) = self.words.get(word) {
            return self.tagged(tag::WORD, place);
        }
        let place = self.words.len() as u64;
        self.words.insert(word.to_owned(), place);
        self.tagged(tag::WORD, place);
        self.number(word.len() as u64);
        word.bytes().for_each(|byte| self.number(byte.into()));
    }

    fn as_words<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        let outer = std::mem::replace(&mut self.strings_are_words, true);
        let written = value.serialize(&mut *self);
        self.strings_are_words = outer;
        written
    }

    fn open(&mut self, tag: u8) -> Compound<'_> {
        self.digit(tag);
        Compound { encoder: self, in_variant: false, keys_are_fields: false }
    }

    fn open_variant(&mut self, variant: &str, tag: u8) -> Compound<'_> {
        self.digit(tag::OBJECT);
        self.word(variant);
        Compound { in_variant: true, ..self.open(tag) }
    }
}

macro_rules! widen {
    ($wide:ident: $($method:ident($narrow:ty)),*) => {
        $(fn $method(self, value: $narrow) -> Written {
            self.$wide(value.into())
        })*
    };
}

impl<'a> ser::Serializer for &'a mut Encoder {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    widen!(serialize_i64: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32));
    widen!(serialize_u64: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32));
    widen!(serialize_f64: serialize_f32(f32));

    fn serialize_bool(self, value: bool) -> Written {
        self.digit(if value { tag::TRUE } else { tag::FALSE });
        Ok(())
    }

    fn serialize_i64(self, value: i64) -> Written {
        match u64::try_from(value) {
            Ok(value) => self.tagged(tag::UNSIGNED, value),
            Err(_) => self.tagged(tag::NEGATIVE, (!value).cast_unsigned()),
        }
        Ok(())
    }

    fn serialize_u64(self, value: u64) -> Written {
        self.tagged(tag::UNSIGNED, value);
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> Written {
        self.tagged(tag::FLOAT, value.to_bits());
        Ok(())
    }

    fn serialize_char(self, value: char) -> Written {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Written {
        if self.strings_are_words {
            self.word(value);
        } else {
            self.tagged(tag::TEXT, value.matches(SEPARATOR).count() as u64);
            self.text.extend([value, SEPARATOR]);
        }
        Ok(())
    }

    fn serialize_bytes(self, _: &[u8]) -> Written {
        Err(Error::Unencodable("raw bytes would carry text past the host's mask".to_owned()))
    }

    fn serialize_none(self) -> Written {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Written {
        self.digit(tag::NULL);
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Written {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Written {
        self.word(variant);
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Written {
        if name == UNMASKED { self.as_words(value) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Written {
        let mut object = self.open(tag::OBJECT);
        object.field(variant, value)?;
        object.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        Ok(self.open(tag::LIST))
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Error> {
        Ok(self.open(tag::LIST))
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        Ok(self.open(tag::LIST))
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        Ok(self.open_variant(variant, tag::LIST))
    }

    /// Serde writes a struct with a flattened field as a map of unknown length, so those keys are field names. A real
    /// map knows its length, and its keys are text that the mask must see.
    fn serialize_map(self, length: Option<usize>) -> Result<Compound<'a>, Error> {
        Ok(Compound { keys_are_fields: length.is_none(), ..self.open(tag::OBJECT) })
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        Ok(self.open(tag::OBJECT))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        Ok(self.open_variant(variant, tag::OBJECT))
    }
}

/// A list or object that has been opened and not yet closed.
struct Compound<'a> {
    encoder: &'a mut Encoder,
    in_variant: bool,
    keys_are_fields: bool,
}

impl Compound<'_> {
    fn field<T: Serialize + ?Sized>(&mut self, name: &str, value: &T) -> Written {
        self.encoder.word(name);
        value.serialize(&mut *self.encoder)
    }

    fn close(self) -> Written {
        self.encoder.digit(tag::END);
        if self.in_variant {
            self.encoder.digit(tag::END);
        }
        Ok(())
    }
}

macro_rules! compound {
    ($kind:ident { $($methods:tt)* }) => {
        impl ser::$kind for Compound<'_> {
            type Ok = ();
            type Error = Error;

            $($methods)*

            fn end(self) -> Written {
                self.close()
            }
        }
    };
    (lists: $($kind:ident::$method:ident),*) => {
        $(compound!($kind {
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
                value.serialize(&mut *self.encoder)
            }
        });)*
    };
    (structs: $($kind:ident),*) => {
        $(compound!($kind {
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Written {
                self.field(name, value)
            }
        });)*
    };
}

compound!(lists: SerializeSeq::serialize_element, SerializeTuple::serialize_element);
compound!(lists: SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);
compound!(structs: SerializeStruct, SerializeStructVariant);
compound!(SerializeMap {
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Written {
        if self.keys_are_fields { self.encoder.as_words(key) } else { key.serialize(&mut *self.encoder) }
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Written {
        value.serialize(&mut *self.encoder)
    }
});
