//! Divides flat code into stages, which take turns: one goes through the rows and does what needs
//! a pointer or a call, and the next does arithmetic in vectors. Values pass between them in lanes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::flatten::{Exception, Flat, Loop, Rounds};
use super::graph::{Graph, LoopId, Op, TermId, words};

/// As many as the runtime has for each lane.
const MOST_WORDS: usize = 48;

/// What the estimate of a kernel's gain assumes, in instructions.
const FOR_EACH_WORD: f32 = 1.5;
const FOR_EACH_ROW_STAGE: f32 = 4.0;
const VECTOR_SHARE: f32 = 0.25;
const ROUNDS_OF_A_LOOP: f32 = 8.0;
const FOR_A_SEARCH_ALONE: f32 = 400.0;

/// The turns of one group of rows.
pub struct Kernel {
    /// What all lanes share, in order.
    pub uniforms: BTreeSet<TermId>,
    pub spends: Vec<[TermId; 3]>,
    pub round_steps: u32,
    /// The last is the only one to change a row.
    pub stages: Vec<Stage>,
    pub stores: Vec<(TermId, TermId)>,
    pub exceptions: Vec<Exception>,
    /// The first word in a lane of each term that passes between stages.
    pub words: HashMap<TermId, usize>,
    /// About how many instructions it saves for each row.
    pub(super) gain: f32,
}

#[derive(Default)]
pub struct Stage {
    pub is_vector: bool,
    /// The loop whose rounds it is, with what all lanes share in a round.
    pub repeats: Option<(Loop, BTreeSet<TermId>)>,
    /// What it takes from lanes, and what it computes from that, in order.
    pub takes: BTreeSet<TermId>,
    pub computes: BTreeSet<TermId>,
    /// The conditions that leave a lane to the plain turn.
    pub exceptions: Vec<TermId>,
    /// What it puts in lanes, by word.
    pub puts: BTreeMap<usize, TermId>,
}

/// A stage's position: its turn, and its kind within that.
type At = (usize, Kind);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Rows,
    Vectors,
    /// By position among the loops.
    Loop(usize),
}

struct Scheduler<'a> {
    graph: &'a Graph,
    loops: &'a [Loop],
    /// The turn in which each loop runs.
    turns: HashMap<LoopId, usize>,
    /// The first turn in which rows, or vectors, can have a term.
    ready: HashMap<(TermId, bool), usize>,
    stages: BTreeMap<At, Stage>,
    uniforms: BTreeSet<TermId>,
    words: HashMap<TermId, usize>,
    used_words: usize,
}

impl Kernel {
    /// Nothing if a lane would have to hold too much.
    pub(super) fn new(graph: &Graph, flat: Flat) -> Option<Self> {
        let mut scheduler = Scheduler {
            graph,
            loops: &flat.loops,
            turns: HashMap::new(),
            ready: HashMap::new(),
            stages: BTreeMap::new(),
            uniforms: BTreeSet::new(),
            words: HashMap::new(),
            used_words: 0,
        };
        scheduler.schedule(&flat);
        let gain = scheduler.gain(&flat);
        (scheduler.used_words <= MOST_WORDS).then(|| Self {
            uniforms: scheduler.uniforms,
            stages: scheduler.stages.into_values().collect(),
            words: scheduler.words,
            gain,
            spends: flat.spends.clone(),
            round_steps: flat.round_steps,
            stores: flat.stores.clone(),
            exceptions: flat.exceptions.clone(),
        })
    }

    /// Whether it has what keeps rustc from using vectors for the plain turns.
    pub(super) fn needs_lanes(&self, graph: &Graph) -> bool {
        let mut terms = self.stages.iter().flat_map(|stage| &stage.computes);
        !self.exceptions.is_empty()
            || self.stages.iter().any(|stage| stage.repeats.is_some())
            || terms.any(|it| graph.is_guess(&graph[*it]))
    }
}

impl Scheduler<'_> {
    fn schedule(&mut self, flat: &Flat) {
        let conditions = Vec::from_iter(flat.exceptions.iter().map(|it| it.condition));
        let roots = Vec::from_iter(flat.checks.iter().chain(&conditions).copied());
        for position in 0..self.loops.len() {
            self.place_loop(position, &roots);
        }
        let values = flat.stores.iter().map(|it| it.1);
        let turns = values.chain(roots.clone()).map(|it| self.ready(it, false));
        let last = turns.max().unwrap_or(0);
        let last = self.turns.values().fold(last, |last, it| last.max(it + 1));
        let last = (last, Kind::Rows);
        self.stage(last);
        for &(_, value) in &flat.stores {
            self.need(value, last);
        }
        for &term in flat.spends.iter().flatten() {
            self.need(term, last);
        }
        for &condition in &conditions {
            let at = self.place_of(condition, last);
            self.need(condition, at);
            let is_shared = self.graph.traits(condition).is_shared();
            if !is_shared && !self.stage(at).exceptions.contains(&condition) {
                self.stage(at).exceptions.push(condition);
            }
        }
        for &check in flat.checks.iter().rev() {
            if !self.stages.values().any(|it| it.computes.contains(&check)) {
                let at = self.place_of(check, last);
                self.need(check, at);
            }
        }
    }

    fn place_loop(&mut self, position: usize, roots: &[TermId]) {
        let (graph, found) = (self.graph, &self.loops[position]);
        let inside = roots
            .iter()
            .filter(|it| graph.traits(**it).round == Some(found.id));
        let carried = found.carried.iter().flat_map(|it| [it.initial, it.next]);
        let turns = inside
            .copied()
            .chain(carried)
            .chain(found.is_near)
            .map(|it| self.ready(it, true));
        let turn = turns.max().unwrap_or(0);
        self.turns.insert(found.id, turn);
        let at = (turn, Kind::Loop(position));
        self.stage(at).repeats = Some((found.clone(), BTreeSet::new()));
        match found.rounds {
            Rounds::Range { start, end, .. } => [start, end].map(|it| self.need(it, at))[0],
            Rounds::List(list) => self.need(list, at),
            Rounds::Query(..) | Rounds::Near { .. } => {}
        }
        found.is_near.into_iter().for_each(|it| self.need(it, at));
        // The runtime takes the carried words as one stretch.
        found
            .carried
            .iter()
            .for_each(|it| _ = self.allot(it.current));
        for carried in &found.carried {
            let word = self.allot(carried.current);
            self.words.insert(carried.result, word);
            let before = match graph.traits(carried.initial).is_heavy() {
                true => (turn, Kind::Vectors),
                false => (turn, Kind::Rows),
            };
            self.need(carried.initial, before);
            self.stage(before).puts.insert(word, carried.initial);
        }
        for carried in &found.carried {
            self.need(carried.next, at);
            let word = self.words[&carried.current];
            self.stage(at).puts.insert(word, carried.next);
        }
    }

    /// Where a term is best computed if nothing else needs it.
    fn place_of(&mut self, term: TermId, last: At) -> At {
        let traits = self.graph.traits(term);
        match traits.round {
            Some(id) => self.loop_at(id),
            None if traits.is_heavy() => self.home(term),
            None => last,
        }
    }

    fn loop_at(&self, id: LoopId) -> At {
        let position = self.loops.iter().position(|it| it.id == id);
        let position = position.expect("no term outlives its loop");
        (self.turns[&id], Kind::Loop(position))
    }

    /// The stage that computes a term for other stages.
    fn home(&mut self, term: TermId) -> At {
        match self.graph.traits(term).is_vector {
            true => (self.ready(term, true), Kind::Vectors),
            false => (self.ready(term, false), Kind::Rows),
        }
    }

    fn ready(&mut self, term: TermId, in_vectors: bool) -> usize {
        if let Some(known) = self.ready.get(&(term, in_vectors)) {
            return *known;
        }
        let traits = self.graph.traits(term);
        let turn = match self.graph[term].op {
            Op::Result(id, _) => self.turns[&id] + 1,
            _ if in_vectors && !traits.is_vector => self.ready(term, false),
            _ if !in_vectors && traits.is_heavy() => self.ready(term, true) + 1,
            _ => (self.graph.inputs(term, in_vectors))
                .fold(0, |turn, input| turn.max(self.ready(input, in_vectors))),
        };
        self.ready.insert((term, in_vectors), turn);
        turn
    }

    fn stage(&mut self, at: At) -> &mut Stage {
        self.stages.entry(at).or_insert_with(|| Stage {
            is_vector: at.1 != Kind::Rows,
            ..Stage::default()
        })
    }

    fn allot(&mut self, term: TermId) -> usize {
        *self.words.entry(term).or_insert_with(|| {
            let first = self.used_words;
            self.used_words += words(&self.graph[term].ty).expect("vectors compute or use it");
            first
        })
    }

    /// Sees to it that a stage has the term.
    fn need(&mut self, term: TermId, at: At) {
        let traits = self.graph.traits(term);
        let in_vectors = traits.varies && at.1 != Kind::Rows;
        let is_new = match (self.graph[term].op, traits.round) {
            _ if traits.is_constant => false,
            (Op::Carried(..) | Op::Result(..), _) => {
                self.stage(at).takes.insert(term);
                false
            }
            (_, None) if !traits.varies => self.uniforms.insert(term),
            (_, Some(_)) if !traits.varies => {
                (self.stage(at).repeats.as_mut()).is_some_and(|it| it.1.insert(term))
            }
            (_, Some(_)) => self.stage(at).computes.insert(term),
            _ if !in_vectors && !traits.is_heavy() || self.home(term) == at => {
                self.stage(at).computes.insert(term)
            }
            _ => {
                let (home, word) = (self.home(term), self.allot(term));
                self.stage(at).takes.insert(term);
                self.stage(home).puts.insert(word, term);
                return self.need(term, home);
            }
        };
        if is_new {
            (self.graph.inputs(term, in_vectors)).for_each(|input| self.need(input, at));
        }
    }

    /// Work under a condition that varies gains nothing, since the plain turn may seldom do it.
    fn gain(&self, flat: &Flat) -> f32 {
        let always = flat.work.iter().filter(|it| it.1.varying.is_none());
        let always = BTreeSet::from_iter(always.map(|it| it.0));
        let stages = self.stages.values().map(|stage| {
            let share = if stage.is_vector { VECTOR_SHARE } else { 1.0 };
            let saved = stage.computes.iter().map(|term| {
                let plain_share = if always.contains(term) {
                    1.0
                } else {
                    VECTOR_SHARE
                };
                self.graph.traits(*term).cost as f32 * (plain_share - share)
            });
            match (&stage.repeats, stage.is_vector) {
                (Some((found, _)), _) if found.is_near.is_some() => FOR_A_SEARCH_ALONE,
                (Some(_), _) => ROUNDS_OF_A_LOOP * saved.sum::<f32>(),
                (None, true) => saved.sum(),
                (None, false) => saved.sum::<f32>() - FOR_EACH_ROW_STAGE,
            }
        });
        stages.sum::<f32>() - FOR_EACH_WORD * self.used_words as f32
    }
}
