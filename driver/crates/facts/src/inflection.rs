//! The names that frameworks derive from others: a table's from its model's, a parameter's from its resource's.

#[rustfmt::skip]
const UNCOUNTABLE: &[&str] =
    &["equipment", "information", "rice", "money", "species", "series", "fish", "sheep", "jeans", "police", "news"];

/// How a word ends in the singular and in the plural. The first row that fits counts.
#[rustfmt::skip]
const ENDINGS: &[(&str, &str)] = &[
    ("person", "people"), ("man", "men"), ("child", "children"), ("mouse", "mice"), ("quiz", "quizzes"),
    ("matrix", "matrices"), ("vertex", "vertices"), ("index", "indices"), ("status", "statuses"), ("alias", "aliases"),
    ("bus", "buses"), ("octopus", "octopi"), ("virus", "viri"), ("database", "databases"), ("analysis", "analyses"),
    ("diagnosis", "diagnoses"), ("thesis", "theses"), ("crisis", "crises"), ("synopsis", "synopses"),
    ("movie", "movies"), ("zombie", "zombies"), ("tomato", "tomatoes"), ("buffalo", "buffaloes"), ("life", "lives"),
    ("wife", "wives"), ("knife", "knives"), ("lf", "lves"), ("arf", "arves"), ("tum", "ta"), ("ium", "ia"),
    ("x", "xes"), ("ch", "ches"), ("ss", "sses"), ("sh", "shes"), ("ay", "ays"), ("ey", "eys"), ("oy", "oys"),
    ("quy", "quies"), ("uy", "uys"), ("y", "ies"), ("", "s"),
];

fn is_uncountable(name: &str) -> bool {
    name.rsplit('_').next().is_some_and(|word| UNCOUNTABLE.contains(&word))
}

/// `hat_requests` for `hat_request`. A plural stays as it is.
pub fn plural(name: &str) -> String {
    let inflected = |&(one, many): &(&str, &str)| match name.ends_with(many) {
        true => Some(name.to_owned()),
        false => Some([name.strip_suffix(one)?, many].concat()),
    };
    ENDINGS.iter().find_map(inflected).filter(|_| !is_uncountable(name)).unwrap_or_else(|| name.to_owned())
}

/// `story` for `stories`. A singular stays as it is.
pub fn singular(name: &str) -> String {
    let inflected = |&(one, many): &(&str, &str)| match name.strip_suffix(many) {
        Some(stem) => Some([stem, one].concat()),
        None => name.ends_with(one).then(|| name.to_owned()),
    };
    ENDINGS.iter().find_map(inflected).filter(|_| !is_uncountable(name)).unwrap_or_else(|| name.to_owned())
}

/// `api_key` for `APIKey`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let starts_word = |before: char| {
            let ends_acronym = before.is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            before.is_lowercase() || before.is_numeric() || ends_acronym
        };
        if letter.is_uppercase() && at > 0 && starts_word(letters[at - 1]) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// `HatRequest` for `hat_request`.
pub fn pascal_case(name: &str) -> String {
    let mut pascal = String::new();
    for word in name.split('_') {
        let mut letters = word.chars();
        pascal.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        pascal.extend(letters);
    }
    pascal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_has_both_numbers() {
        let words = "story:stories key:keys address:addresses order_status:order_statuses person:people news:news \
                     medium:media shelf:shelves archive:archives box:boxes user:users";
        for (one, many) in words.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!([plural(one), plural(many), singular(one), singular(many)], [many, many, one, one]);
        }
    }

    #[test]
    fn words_are_joined_and_parted() {
        assert_eq!(["APIKey", "S3Upload", "User"].map(snake_case), ["api_key", "s3_upload", "user"]);
        assert_eq!(pascal_case("hat_request"), "HatRequest");
    }
}
