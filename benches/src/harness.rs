//! Times a workload's variants side by side, and judges the ratios.

use std::fmt::{self, Debug, Display};
use std::time::{Duration, Instant};

/// How often the variants are built afresh, since where their memory lands changes their speed.
const SET_UPS: usize = 15;
/// The samples of each variant after each set-up.
const ROUNDS: usize = 40;
/// A workload that would take longer has fewer set-ups and rounds, down to `FEWEST` of each.
const BUDGET: Duration = Duration::from_secs(5);
const FEWEST: usize = 4;

/// One job, done by GameLang and by its peers.
pub struct Workload {
    pub name: &'static str,
    /// The turns of entities in one sample.
    pub turns: usize,
    pub gamelang: SetUp,
    pub peers: &'static [Peer],
    /// Runs all variants, and says how their results differ.
    pub check: fn() -> Result<(), String>,
}

pub struct Peer {
    pub name: &'static str,
    /// The program that runs it, if it is not part of this one. Without that it is skipped.
    pub command: Option<&'static str>,
    /// The most that GameLang's time may be, as a multiple of this peer's.
    pub goal: Option<f64>,
    pub set_up: SetUp,
}

impl Peer {
    /// One that is part of this program.
    pub const fn new(name: &'static str, goal: Option<f64>, set_up: SetUp) -> Self {
        Self {
            name,
            command: None,
            goal,
            set_up,
        }
    }
}

pub type SetUp = fn() -> Sampler;

/// Takes one sample each time that it is called.
pub type Sampler = Box<dyn FnMut() -> Duration>;

/// GameLang against one peer, in nanoseconds a turn.
pub struct Row {
    workload: &'static str,
    peer: &'static Peer,
    own_time: f64,
    /// Not there if the peer was skipped.
    peer_time: Option<f64>,
}

/// The geometric mean of GameLang's ratios to one peer, over several workloads.
pub struct Mean {
    pub name: &'static str,
    pub of: &'static [&'static str],
    pub peer: &'static str,
    pub goal: Option<f64>,
}

impl Mean {
    /// A line for the table, if all of its workloads have been measured.
    pub fn line(&self, rows: &[Row]) -> Option<String> {
        let logarithms = self.of.iter().map(|workload| {
            let row =
                (rows.iter()).find(|it| (it.workload, it.peer.name) == (workload, self.peer))?;
            Some((row.own_time / row.peer_time?).ln())
        });
        let mean = (logarithms.sum::<Option<f64>>()? / self.of.len() as f64).exp();
        Some(line([
            self.name,
            self.peer,
            "",
            "",
            &format!("{mean:.3}"),
            &self
                .goal
                .map_or_else(String::new, |goal| format!("{goal:.2}")),
            self.goal.map_or("", |goal| verdict(mean, goal)),
        ]))
    }
}

impl Workload {
    pub fn measure(&self) -> Vec<Row> {
        let can_run = |peer: &&Peer| peer.command.is_none_or(is_installed);
        let peers = self.peers.iter().filter(can_run).map(|peer| peer.set_up);
        let set_ups: Vec<_> = std::iter::once(self.gamelang).chain(peers).collect();
        let mut times = vec![Vec::new(); set_ups.len()];
        for _ in within(BUDGET, SET_UPS) {
            for (times, best) in times.iter_mut().zip(best_samples(&set_ups)) {
                times.push(best);
            }
        }
        let nanoseconds: Vec<_> = (times.into_iter())
            .map(|times| lower_quartile(times).as_secs_f64() * 1e9 / self.turns as f64)
            .collect();
        let mut peer_times = nanoseconds[1..].iter().copied();
        (self.peers.iter())
            .map(|peer| Row {
                workload: self.name,
                peer,
                own_time: nanoseconds[0],
                peer_time: can_run(&peer).then(|| peer_times.next()).flatten(),
            })
            .collect()
    }
}

/// Counts to `most`, but stops early, though not before `FEWEST`, once the budget is spent.
pub fn within(budget: Duration, most: usize) -> impl Iterator<Item = usize> {
    let start = Instant::now();
    (0..most).take_while(move |&done| done < FEWEST || start.elapsed() < budget)
}

/// Whether a folder of the `PATH` has this program.
pub fn is_installed(command: &str) -> bool {
    let file = format!("{command}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&folders).any(|folder| folder.join(&file).is_file())
}

/// The time that `ticks` calls of `step` take.
pub fn time(ticks: usize, mut step: impl FnMut()) -> Duration {
    let start = Instant::now();
    for _ in 0..ticks {
        step();
    }
    start.elapsed()
}

/// Checks that a peer's results are exactly GameLang's.
pub fn same<T: PartialEq + Debug>(peer: &str, own: &[T], theirs: &[T]) -> Result<(), String> {
    agree(peer, own, theirs, T::eq)
}

/// Checks that there are results, and that each of a peer's is close to GameLang's.
pub fn agree<T: Debug>(
    peer: &str,
    own: &[T],
    theirs: &[T],
    is_close: impl Fn(&T, &T) -> bool,
) -> Result<(), String> {
    if own.is_empty() || own.len() != theirs.len() {
        return Err(format!(
            "GameLang has {} results, and {peer} {}",
            own.len(),
            theirs.len()
        ));
    }
    match own
        .iter()
        .zip(theirs)
        .position(|(own, theirs)| !is_close(own, theirs))
    {
        Some(index) => Err(format!(
            "result {index} is {:?} in GameLang, and {:?} in {peer}",
            own[index], theirs[index]
        )),
        None => Ok(()),
    }
}

/// Judges a figure against the most that it may be.
pub fn verdict(figure: f64, goal: f64) -> &'static str {
    if figure <= goal { "met" } else { "missed" }
}

/// The top of the Markdown table that the rows make.
pub fn heading() -> String {
    let titles = [
        "Workload", "Peer", "GameLang", "Peer", "Ratio", "Goal", "Verdict",
    ];
    let rules = WIDTHS.map(|width| "-".repeat(width));
    format!(
        "Times are nanoseconds for each entity and tick (`nested`: each pair; `pathfinding` and `astar-far`: each cell; `astar-errands`: each search; `heap`: each item; `classic`: each step, number, line, call or point).\n\n{}\n{}",
        line(titles),
        line(rules)
    )
}

impl Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ratio = self.peer_time.map(|time| self.own_time / time);
        let verdict = match (ratio, self.peer.goal) {
            (None, _) => "skipped",
            (Some(ratio), Some(goal)) => verdict(ratio, goal),
            (Some(_), None) => "",
        };
        let cell = |number: Option<f64>, digits: usize| {
            number.map_or_else(String::new, |number| format!("{number:.digits$}"))
        };
        formatter.write_str(&line([
            self.workload,
            self.peer.name,
            &cell(Some(self.own_time), 2),
            &cell(self.peer_time, 2),
            &cell(ratio, 3),
            &cell(self.peer.goal, 2),
            verdict,
        ]))
    }
}

const WIDTHS: [usize; 7] = [17, 26, 8, 6, 5, 4, 7];

fn line(cells: [impl Display; 7]) -> String {
    let cells = cells.iter().zip(WIDTHS);
    cells.fold("|".into(), |line, (cell, width)| {
        format!("{line} {cell:width$} |")
    })
}

/// Other work on the machine only ever adds time, so the least is the truest.
fn best_samples(set_ups: &[SetUp]) -> Vec<Duration> {
    let mut samplers: Vec<_> = set_ups.iter().map(|set_up| set_up()).collect();
    let mut best = vec![Duration::MAX; samplers.len()];
    for round in within(BUDGET / SET_UPS as u32, ROUNDS) {
        for turn in 0..samplers.len() {
            // Whoever follows a peer in another process finds the core cold, so the way turns too.
            let step = [turn, samplers.len() - turn][round % 2];
            let variant = (round + step) % samplers.len();
            best[variant] = best[variant].min(samplers[variant]());
        }
    }
    best
}

/// Other work on the machine can only add time, so this is more typical than the median.
pub fn lower_quartile(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 4]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ratio_is_judged_against_its_goal() {
        const fn peer(goal: Option<f64>) -> Peer {
            Peer {
                name: "peer",
                command: None,
                goal,
                set_up: || Box::new(|| Duration::from_secs(4)),
            }
        }
        const WORKLOAD: Workload = Workload {
            name: "job",
            turns: 1_000_000_000,
            gamelang: || Box::new(|| Duration::from_secs(2)),
            peers: &[
                peer(Some(0.5)),
                Peer {
                    command: Some("a program that is not installed"),
                    ..peer(Some(1.0))
                },
                peer(Some(0.49)),
                peer(None),
            ],
            check: || Ok(()),
        };
        let rows = WORKLOAD.measure().into_iter();
        let rows: Vec<_> = rows.map(|row| row.to_string().replace(' ', "")).collect();
        assert_eq!(
            rows,
            [
                "|job|peer|2.00|4.00|0.500|0.50|met|",
                "|job|peer|2.00|||1.00|skipped|",
                "|job|peer|2.00|4.00|0.500|0.49|missed|",
                "|job|peer|2.00|4.00|0.500|||"
            ]
        );
    }

    #[test]
    fn a_mean_is_geometric_and_needs_all_its_workloads() {
        const PEER: Peer = Peer::new("peer", None, || Box::new(|| Duration::ZERO));
        let rows = [("one", 1.0), ("other", 16.0)].map(|(workload, own_time)| Row {
            workload,
            peer: &PEER,
            own_time,
            peer_time: Some(8.0),
        });
        let mean = Mean {
            name: "mean",
            of: &["one", "other"],
            peer: "peer",
            goal: Some(0.7),
        };
        let line = mean.line(&rows).map(|it| it.replace(' ', ""));
        assert_eq!(line.as_deref(), Some("|mean|peer|||0.500|0.70|met|"));
        assert_eq!(mean.line(&rows[1..]), None);
    }

    #[test]
    fn a_spent_budget_leaves_the_fewest_rounds() {
        assert_eq!(within(Duration::ZERO, 40).count(), FEWEST);
        assert_eq!(within(Duration::MAX, 40).count(), 40);
    }

    #[test]
    fn results_that_differ_or_are_missing_fail_the_check() {
        assert_eq!(same("C", &[1, 2], &[1, 2]), Ok(()));
        assert_eq!(
            same("C", &[1, 2], &[1, 3]),
            Err("result 1 is 2 in GameLang, and 3 in C".into())
        );
        assert!(same("C", &[1, 2], &[1]).is_err());
        assert!(same::<i32>("C", &[], &[]).is_err());
    }
}
