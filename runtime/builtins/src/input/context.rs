//! The states in which actions are active.

/// A `context` block together with those around it. It holds when each of them has an active path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Context {
    /// For each block, outermost first, the states that it names.
    pub levels: Vec<Vec<StatePath>>,
}

/// A state of a game-wide machine, such as `Menu.Gameplay.round.Fight`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatePath {
    pub machine: String,
    /// Every step from the machine down, with none left out.
    pub steps: Vec<Step>,
}

/// One name in a [`StatePath`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A child state, which excludes its siblings.
    State(String),
    /// A field that holds a machine, which runs beside the children and the other fields.
    Field(String),
}

impl Context {
    /// An outermost block.
    pub fn any_of(paths: impl IntoIterator<Item = StatePath>) -> Self {
        Self { levels: Vec::new() }.and_any_of(paths)
    }

    /// A block inside this one.
    pub fn and_any_of(mut self, paths: impl IntoIterator<Item = StatePath>) -> Self {
        self.levels.push(paths.into_iter().collect());
        self
    }

    /// Whether the two never hold at once, because their paths part at sibling states.
    pub fn excludes(&self, other: &Self) -> bool {
        let levels = || self.levels.iter().chain(&other.levels);
        let ruled_out =
            |path: &StatePath| levels().any(|level| level.iter().all(|rival| rival.excludes(path)));
        levels().any(|level| level.iter().all(ruled_out))
    }
}

impl StatePath {
    /// The machine itself.
    pub fn new(machine: impl Into<String>) -> Self {
        Self {
            machine: machine.into(),
            steps: Vec::new(),
        }
    }

    /// Goes on to a child state.
    pub fn state(mut self, name: impl Into<String>) -> Self {
        self.steps.push(Step::State(name.into()));
        self
    }

    /// Goes on through a field.
    pub fn field(mut self, name: impl Into<String>) -> Self {
        self.steps.push(Step::Field(name.into()));
        self
    }

    fn excludes(&self, other: &Self) -> bool {
        let parting = self
            .steps
            .iter()
            .zip(&other.steps)
            .find(|(ours, theirs)| ours != theirs);
        self.machine == other.machine && matches!(parting, Some((Step::State(_), Step::State(_))))
    }
}
