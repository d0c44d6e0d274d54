//! YAML and TOML, which are read as JSON is.

use crate::fixture::Folder;

#[test]
fn yaml_resolves_aliases_and_merges_and_keeps_words_as_text() {
    let yaml = "base: &base {lr: 1e-3, name: adam}\noptim:\n  <<: *base\n  lr: .5\nid: 007\nflag: True\nanswer: no\nloss: .nan\n---\nid: 8\n---\n";
    let folder = Folder::source(&[("r.yml", yaml)], "path = 'r.yml'");
    assert_eq!(
        folder.quietly("base_lr, optim_lr, optim_name, id, flag, answer, loss, _line"),
        "0.001,0.5,adam,007,1,no,,1;,,,8,,,,10"
    );
}

#[test]
fn records_lead_into_both() {
    let toml = "[runs.a]\ntime = 1.5\n[other]\nx = 1\n[runs.b]\ntime = 0x10\n";
    let yaml = "runs:\n  a:\n    time: 1.5\n  # more\n  b: {time: 16}\n";
    for (name, text, lines) in [("r.toml", toml, [1, 5]), ("r.yaml", yaml, [3, 5])] {
        let folder = Folder::source(&[(name, text)], &format!("path = '{name}'\nrecords = 'runs.{{tool}}'"));
        assert_eq!(folder.quietly("tool, time, _line"), format!("a,1.5,{};b,16,{}", lines[0], lines[1]));
    }
}

#[test]
fn a_broken_or_endless_file_is_refused_at_its_line() {
    let mut laughs = "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..12 {
        laughs += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 10].join(", "));
    }
    let deep = format!("a: {}{}", "[".repeat(100), "]".repeat(100));
    for (name, text, message) in [
        ("r.yaml", "a: 1\nb: [1\nc: 2\n", "this is not YAML"),
        ("r.yaml", &laughs, "its aliases stand for more than 64 MiB"),
        ("r.yaml", &deep, "r.yaml:1: the YAML is nested more than 64 deep"),
        ("r.toml", "a = 1\nb = \n", "r.toml:2: this is not TOML"),
    ] {
        Folder::with(&[(name, text)]).fails(&["query", "SELECT * FROM runs", name], &[message]);
    }
}

#[test]
fn a_folder_does_not_give_its_settings_as_runs() {
    let folder = Folder::source(&[("d/r.csv", "name,time\na,1\n"), ("d/config.yaml", "n: 1\n")], "path = 'd'");
    assert_eq!(folder.quietly("name, time"), "a,1");
}
