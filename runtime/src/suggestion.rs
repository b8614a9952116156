//! What to say of a name that names nothing.

/// The name in backticks, and then the nearest of the `known` ones if that is near.
pub(crate) fn unknown<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name: String = name.chars().take(80).collect();
    let wanted = name.to_lowercase();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let plain = candidate.split_once("::").map(|it| it.1);
        if plain.or(candidate.strip_prefix("key_")) == Some(&wanted) {
            return 0;
        }
        strsim::osa_distance(&wanted, &candidate)
    };
    let nearest = known.min_by_key(|candidate| distance(candidate));
    let hint = nearest
        .filter(|candidate| distance(candidate) <= wanted.chars().count().div_ceil(3))
        .map(|candidate| format!("; did you mean `{candidate}`?"));
    format!("`{}`{}", name.escape_debug(), hint.unwrap_or_default())
}
