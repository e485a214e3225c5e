/// A bar for each name, of its CPU a move, with Postgres's share of that in a second colour.
pub fn bars(rows: &[(&str, f64, f64)]) -> String {
    const LEFT: f64 = 170.0;
    let scale = 260.0 / rows.iter().map(|&(_, total, _)| total).fold(0.0, f64::max);
    let height = 50 + 32 * rows.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="660" height="{height}" font-family="sans-serif" font-size="14" fill="#2a2722">
<rect width="660" height="{height}" rx="8" fill="#faf5ea"/>
<text x="16" y="26" font-weight="bold">CPU microseconds a move, saturated</text>
"##
    );
    for (top, &(name, total, postgres)) in (42..).step_by(32).zip(rows) {
        let (line, end, share) = (top + 16, LEFT + total * scale, postgres * scale);
        let aside = if postgres > 0.0 { format!(", of which Postgres {postgres:.0}") } else { String::new() };
        svg += &format!(
            r##"<text x="16" y="{line}">{name}</text><rect x="{LEFT}" y="{top}" width="{:.1}" height="22" fill="#1f4fa3"/>
<rect x="{:.1}" y="{top}" width="{share:.1}" height="22" fill="#b3401c"/><text x="{:.1}" y="{line}">{total:.0}{aside}</text>
"##,
            end - LEFT,
            end - share,
            end + 6.0
        );
    }
    svg + "</svg>\n"
}
