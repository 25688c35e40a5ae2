//! What must be the same on every platform.

use meanwhile_script::{Cpu, Host, Limits, Program, Status};

use crate::script::{run, table};

#[test]
fn work_and_memory_are_counted_by_fixed_sizes() {
    let mut limits = Limits::default();
    limits.memory = 1 << 18;
    // The endless ones stop when memory runs out.
    for (ticks, source) in [
        (168, r#"set s to "":padleft(200):replace(" ", "a,"). for i in range(200) s:split(",")."#),
        (
            317,
            r#"set l to lex(). for i in range(300) l:add("k" + i, i). for i in range(50) { l:copy. l:suffixnames. }"#,
        ),
        (198, "set s to uniqueset(). for i in range(500) s:add(i). for i in range(200) s:copy."),
        (
            1374,
            r#"set s to "":padleft(300). for i in range(60) s:matchespattern("(a|b\d){" + i + "}")."#,
        ),
        (
            49,
            r#"set l to list(). until false l:add(list("a" + l:length, lex(1, 2), { return l. }, l:iterator))."#,
        ),
        (
            29,
            "set l to list(). until false l:add(list(queue(1), uniqueset(1), pidloop(), r(1, 2, 3), path())).",
        ),
        (10, "set n to 0. until false { random(n). set n to n + 1. }"),
    ] {
        assert_eq!(run(limits, source).ticks, ticks, "{source}");
    }
}

#[test]
fn a_size_past_32_bits_is_reported_as_written() {
    table(
        "",
        r#"
        "abc":substring(1, 5000000000) !! 5000000000 characters from index 1
        "{5000000000}":format(1) !! asks for {5000000000}
        "{0,5000000000}":format(1) !! out of memory
        "#,
    );
}

#[test]
fn every_bit_of_a_function_s_result_is_fixed() {
    for (expression, expected) in [
        ("sin(i * 1.37)", 0x48b1c37fd08ff8fd),
        ("cos(i * 1.37)", 0x99a098351b43f2e8),
        ("tan(i * 1.37)", 0xd575df2caf91ab72),
        ("arcsin(i / 500)", 0x52cea16dcf44b91d),
        ("arccos(i / 500)", 0x38d24c6e06a09f7b),
        ("arctan(i / 50)", 0x8b98db8270f587a8),
        ("arctan2(i, 3)", 0x94def89054621c1e),
        ("ln(i * 1.37)", 0x835b7f0b9f694d14),
        ("log10(i * 1.37)", 0x3262624c147f1e6b),
        ("i ^ 0.37", 0x8e425aca10721199),
        ("floor(1e40 / i, -30)", 0x3e288e1b8c3bdf68),
        ("vang(v(i, 2, 3), v(3, i, 1))", 0xb0d9f7bfaf6c15ea),
        ("(r(i, 2 * i, 3) * v(1, 2, 3)):x", 0xac3d7d1c68d6f7b7),
        ("(q(i, 2, 3, 4) * v(1, 2, 3)):y", 0x76265066e81fd0c6),
        ("(lookdirup(v(i, 2, 3), v(0, 1, i)) * v(1, 2, 3)):z", 0x3c241f7f533aff1d),
    ] {
        let source = format!("set all to list(). for i in range(1, 500) all:add({expression}).");
        let mut cpu = Cpu::new(&Host::new());
        cpu.start(&mut (), &Program::compile("test.ks", &source).unwrap(), &[]).unwrap();
        while cpu.tick(&mut (), 0.02).unwrap() == Status::Running {}
        let all: Vec<f64> = cpu.global("all").unwrap();
        let hash = all.iter().fold(0_u64, |hash, it| hash.wrapping_mul(131) ^ it.to_bits());
        assert_eq!(hash, expected, "{expression}");
    }
}

#[test]
fn a_power_of_ten_is_its_literal() {
    for power in -30..=30 {
        table("", &format!("10 ^ ({power}) = 1e{power}, log10(1e{power}) => True {power}"));
    }
}

/// `size_of` and `std`'s functions give the figures above on some platforms only.
#[test]
fn the_source_uses_nothing_that_varies_by_platform() {
    let functions =
        "sin cos tan sin_cos asin acos atan atan2 ln log log2 log10 exp powf powi hypot cbrt";
    let banned: Vec<_> = functions
        .split(' ')
        .map(|it| format!(".{it}("))
        .chain(["size_of::<".into(), "size_of_val(&*".into()])
        .collect();
    let mut pending = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.ends_with("src/limits.rs") {
            let text = std::fs::read_to_string(&path).unwrap();
            let product =
                text.split("#[test]").next().unwrap().split("mod tests {").next().unwrap();
            assert_eq!(banned.iter().find(|it| product.contains(*it)), None, "{path:?}");
        }
    }
}
