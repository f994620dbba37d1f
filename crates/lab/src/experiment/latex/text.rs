//! Prepares plain text for LaTeX: estimates its width, wraps it, and escapes special characters.
//!
//! Widths are in em, which is a unit about as wide as the letter M in the current font size.

/// Symbols that pdflatex can only print in math mode, each with its command. These are the symbols
/// that are likely to occur in the name of an optimizer.
const MATH_SYMBOLS: &[(char, &str)] = &[
    ('α', r"\alpha"),
    ('β', r"\beta"),
    ('γ', r"\gamma"),
    ('δ', r"\delta"),
    ('ε', r"\varepsilon"),
    ('ζ', r"\zeta"),
    ('η', r"\eta"),
    ('θ', r"\theta"),
    ('ι', r"\iota"),
    ('κ', r"\kappa"),
    ('λ', r"\lambda"),
    ('μ', r"\mu"),
    ('ν', r"\nu"),
    ('ξ', r"\xi"),
    ('π', r"\pi"),
    ('ρ', r"\rho"),
    ('σ', r"\sigma"),
    ('τ', r"\tau"),
    ('υ', r"\upsilon"),
    ('φ', r"\varphi"),
    ('χ', r"\chi"),
    ('ψ', r"\psi"),
    ('ω', r"\omega"),
    ('Γ', r"\Gamma"),
    ('Δ', r"\Delta"),
    ('Θ', r"\Theta"),
    ('Λ', r"\Lambda"),
    ('Ξ', r"\Xi"),
    ('Π', r"\Pi"),
    ('Σ', r"\Sigma"),
    ('Φ', r"\Phi"),
    ('Ψ', r"\Psi"),
    ('Ω', r"\Omega"),
    ('∞', r"\infty"),
    ('≤', r"\leq"),
    ('≥', r"\geq"),
    ('≈', r"\approx"),
    ('≠', r"\neq"),
    ('√', r"\surd"),
];

/// Breaks text into lines that are at most `max_width` wide. It breaks between words where
/// possible, and inside a word only if that word is too wide for a line.
pub(super) fn wrap(text: &str, max_width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for symbol in text.chars() {
        line.push(symbol);
        if width(line.trim_end()) > max_width {
            // Move the last word to the next line, or just the last character if there is no space.
            let break_at = match line.rfind(' ') {
                Some(space) => space + 1,
                None => line.len() - symbol.len_utf8(),
            };
            let next_line = line.split_off(break_at);
            lines.push(line.trim_end().to_owned());
            line = next_line;
        }
    }
    lines.push(line);
    lines
}

/// Estimates the width of text in LaTeX's default font. The estimate errs on the wide side.
pub(super) fn width(text: &str) -> f64 {
    text.chars().map(character_width).sum()
}

/// Returns a character's width, rounded up. An unknown character counts as wide as a W.
fn character_width(symbol: char) -> f64 {
    match symbol {
        ',' | '.' | ':' | 'i' | 'l' => 0.28,
        ' ' | '-' | 'f' | 'j' => 0.34,
        '(' | ')' | 'r' | 's' | 't' | 'I' => 0.4,
        '0'..='9' | '–' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' => 0.5,
        'm' | 'w' | '%' => 0.84,
        'a'..='z' | 'S' => 0.56,
        'M' | 'W' => 1.03,
        'A'..='Z' | '+' | '−' | '=' | '<' => 0.79,
        _ => 1.03,
    }
}

/// Escapes text for a paragraph of a document. A very long word, such as a file name, is broken
/// into pieces, because LaTeX would let it run past the margin.
pub fn paragraph(text: &str) -> String {
    const MAX_WORD_WIDTH: f64 = 30.0;
    // LaTeX reads each newline as a space, and then breaks the paragraph into lines itself.
    let lines: Vec<String> = wrap(text, MAX_WORD_WIDTH).iter().map(|line| escape(line)).collect();
    lines.join("\n")
}

/// Escapes text so that LaTeX prints every character of it literally.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in text.chars() {
        match symbol {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', symbol]),
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '<' => escaped += r"\textless{}",
            '>' => escaped += r"\textgreater{}",
            '|' => escaped += r"\textbar{}",
            '−' => escaped += "$-$",
            '–' => escaped += "--",
            '“' => escaped += "``",
            '”' => escaped += "''",
            // LaTeX would join two hyphens in a row into one dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            // At the start of a table row, LaTeX would read `[` or `*` as an option of the `\\`
            // that ended the previous row.
            '[' | '*' => escaped.extend(['{', symbol, '}']),
            _ => match math_command(symbol) {
                Some(command) => escaped += &format!("${command}$"),
                None => escaped.push(symbol),
            },
        }
    }
    escaped
}

/// Returns the command for a symbol in [`MATH_SYMBOLS`], or `None` for any other character.
fn math_command(symbol: char) -> Option<&'static str> {
    let (_, command) = MATH_SYMBOLS.iter().find(|(known, _)| *known == symbol)?;
    Some(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn math_symbols_become_commands_and_accented_letters_stay() {
        assert_eq!(escape("αωΩ√ é"), r"$\alpha$$\omega$$\Omega$$\surd$ é");
    }
}
