//! The lints that generated code allows. Each judges what the game's author wrote, and would point
//! into a file that they cannot edit: `x == x`, a name in another script, a function of many
//! parameters. A lint about the back end's own habits is mended there, not listed here.

const RUSTC: &str = "
    dead_code invalid_nan_comparisons irrefutable_let_patterns missing_docs non_camel_case_types
    non_snake_case non_upper_case_globals private_interfaces unreachable_code unreachable_patterns
    unused_assignments unused_comparisons unused_imports unused_mut unused_variables";

/// Names, comments and the shape of declarations. That of an extern type does not say `Copy`.
const DECLARATIONS: &str = "
    clone_on_copy disallowed_names doc_lazy_continuation doc_nested_refdefs
    doc_overindented_list_items duplicate_underscore_argument empty_docs enum_variant_names
    just_underscores_and_digits large_enum_variant module_inception only_used_in_recursion
    too_many_arguments type_complexity upper_case_acronyms wrong_self_convention";

/// Arithmetic and comparisons.
const OPERATORS: &str = "
    absurd_extreme_comparisons approx_constant assign_op_pattern bad_bit_mask bool_comparison
    comparison_chain double_comparisons eq_op erasing_op excessive_precision
    float_equality_without_abs identity_op impossible_comparisons ineffective_bit_mask int_plus_one
    manual_range_contains manual_rem_euclid misrefactored_assign_op modulo_one
    neg_cmp_op_on_partial_ord neg_multiply nonminimal_bool overly_complex_bool_expr precedence
    redundant_comparisons unnecessary_literal_unwrap zero_divided_by_zero";

/// Branches, loops and locals.
const CONTROL: &str = "
    almost_swapped blocks_in_conditions collapsible_else_if collapsible_if collapsible_match
    diverging_sub_expression if_same_then_else ifs_same_cond let_and_return manual_clamp
    manual_filter manual_find manual_flatten manual_map manual_range_patterns manual_swap
    manual_unwrap_or manual_unwrap_or_default match_like_matches_macro match_overlapping_arm
    match_single_binding mut_range_bound needless_bool needless_bool_assign needless_else
    needless_ifs needless_match needless_return never_loop question_mark redundant_guards
    redundant_locals redundant_pattern_matching reversed_empty_ranges self_assignment single_match
    while_immutable_condition while_let_loop wildcard_in_or_patterns";

/// The attribute, as lines of text: one lint to a line would fill the first two screens.
pub(super) fn allowed() -> Vec<String> {
    const WIDTH: usize = 96;
    let clippy = [DECLARATIONS, OPERATORS, CONTROL]
        .into_iter()
        .flat_map(str::split_whitespace);
    let names = (RUSTC.split_whitespace().map(str::to_owned))
        .chain(["rustdoc::all", "clippy::pedantic"].map(str::to_owned))
        .chain(clippy.map(|lint| format!("clippy::{lint}")));
    let mut lines = vec!["#[allow(".to_owned()];
    let mut line = "   ".to_owned();
    for name in names {
        if line.len() + name.len() > WIDTH {
            lines.push(std::mem::replace(&mut line, "   ".to_owned()));
        }
        line.push_str(&format!(" {name},"));
    }
    lines.extend([line, ")]".to_owned()]);
    lines
}
