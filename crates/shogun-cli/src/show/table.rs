//! Columns that line up in any script, and fit the terminal.

use comfy_table::{ContentArrangement, Table, presets};

/// A table with no rules, or `none` if it has no rows.
pub fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    none: &str,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic);
    table.set_header(header).add_rows(rows);
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    if table.row_count() == 0 {
        none.to_owned()
    } else {
        table.trim_fmt()
    }
}
