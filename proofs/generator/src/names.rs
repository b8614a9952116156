//! Names that Rust, the runtime or generated code has a use for, and some in other scripts.

use std::collections::{HashMap, HashSet};

use crate::dice::Dice;
use crate::marks;

const CAPITALISED: &str = "
    Self Box Option Some None Ok Err Result Vec Default Clone Copy Debug Send Sync Sized Drop From
    Into Iterator PartialEq Ord Hash Fn Program Event Context Previous Outcome Text EntityId Input
    Shown LazyLock World Component Resource Game Value Data Cause Unit Filter State Between Tests
    Archetypes Gl Maths Super Crate Type Move Async Dyn Gen Try Loop Ref Static Trait Impl T E P
    DT_ FILE ALL AIState HTTP2 X_1 Snake_Case Größe Ärger Ωmega Враг Ünit Live Host Res Str Core Std
    W Lanes Lane Kernel Kernels Row Group Run Check Guess Rounds Metered SortKey Tuple Rule Prelude
    Frame Signal Start Ended Edited Script";

const LOWER_CASE: &str = "
    game entity target dead death event program active action player value result argument handle
    collection component switch gl maths input vector unit filter archetypes tests prepare typed
    constant infallible fn type move ref static trait impl loop mod use pub crate super dyn async
    await gen try yield box macro unsafe where const struct enum extern as abstract become do final
    override priv typeof unsized virtual union std core str i32 f32 bool usize drop clone default
    state started deadline covered next waited delay period kept add remove new run to from over
    seconds ticks every after before when update enter exit on system machine context test world
    __0 _x x_ a1 a_2 fooBar aBC größe naïve λ 敵 имя r b c it main live host as_ref eq show order
    rows lane guess group check rounds holds kernel rows_2 value_2 rule prelude outer
    frame signal now due cancel line";

/// They are names like any other, but would hide the keywords from a program with scripts.
const SCRIPT_WORDS: &str = "
    script wait start defer race together hurry hurrying finished held then within until";

/// What the program's declarations have taken. Two names are one if they differ only in case and
/// underscores, since they might be in Rust.
#[derive(Default)]
pub struct Names {
    lower_case_pool: String,
    taken: HashSet<String>,
    /// A local of such a name would hide a declaration that code may need.
    lower_case: HashSet<String>,
    /// Each kind of declaration's last name, if no other has its spelling yet.
    last: HashMap<&'static str, String>,
}

impl Names {
    pub fn new(has_scripts: bool) -> Self {
        Self {
            lower_case_pool: LOWER_CASE.to_owned() + if has_scripts { "" } else { SCRIPT_WORDS },
            ..Self::default()
        }
    }

    /// For a declaration of this kind.
    pub fn capitalised(&mut self, dice: &Dice, kind: &'static str) -> String {
        let name = marks::name(&self.member(dice));
        let kind = if dice.percent(30) { "any" } else { kind };
        self.or_clashing(dice, kind, name)
    }

    /// For a variant, a state or a type parameter.
    pub fn member(&mut self, dice: &Dice) -> String {
        self.declare(dice, CAPITALISED)
    }

    /// The name, or now and then one that is spelled like the last of its kind.
    pub fn or_clashing(&mut self, dice: &Dice, kind: &'static str, name: String) -> String {
        if let Some(last) = self.last.remove(kind).filter(|_| dice.percent(40)) {
            return marks::clashing(&last);
        }
        self.last.insert(kind, name.clone());
        name
    }

    /// For a function, a system or an action.
    pub fn lower_case(&mut self, dice: &Dice) -> String {
        let name = self.declare(dice, &self.lower_case_pool.clone());
        self.lower_case.insert(name.clone());
        marks::name(&name)
    }

    pub fn has_lower_case(&self, name: &str) -> bool {
        self.lower_case.contains(name)
    }

    /// Libraries' names are a namespace of their own.
    pub fn library(&self, dice: &Dice, others: &[String]) -> String {
        let pool = if dice.percent(85) {
            &self.lower_case_pool
        } else {
            CAPITALISED
        };
        choose(dice, pool, |name| {
            others.iter().all(|it| key(it) != key(name))
        })
    }

    /// For a local or a field, which must differ from the `others`.
    pub fn local<'a>(&self, dice: &Dice, others: impl IntoIterator<Item = &'a String>) -> String {
        let others: HashSet<_> = others.into_iter().map(|other| key(other)).collect();
        choose(dice, &self.lower_case_pool, |name| {
            !others.contains(&key(name)) && !self.lower_case.contains(name)
        })
    }

    fn declare(&mut self, dice: &Dice, pool: &str) -> String {
        let name = choose(dice, pool, |name| !self.taken.contains(&key(name)));
        self.taken.insert(key(&name));
        name
    }
}

/// The name that a component or an event is bound under, unless that is reserved or unclear.
pub fn bound(name: &str) -> Option<String> {
    let name = marks::spelling(name);
    let mut letters = name.chars();
    let first = letters.next()?;
    let is_plain = letters.clone().all(|letter| !letter.is_uppercase()) && name != "Self";
    is_plain.then(|| first.to_lowercase().chain(letters).collect())
}

fn choose(dice: &Dice, pool: &str, is_free: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = pool.split_whitespace().collect();
    let candidate = |attempt: usize| match words[dice.below(words.len())] {
        word if attempt < 4 => word.to_owned(),
        word => format!("{word}{attempt}"),
    };
    let found = (0..).map(candidate).find(|name| is_free(name));
    found.expect("the numbers never run out")
}

fn key(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
