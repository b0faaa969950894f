//! Help and completions.

use crate::shell::Shell;

fn commands(shell: &Shell) -> Vec<String> {
    let help = shell.ok("--help").stdout;
    let lines = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    names
        .filter(|it| *it != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_command_has_an_example_and_is_completed_by_every_shell() {
    let shell = Shell::new();
    let commands = commands(&shell);
    assert!(commands.len() > 20);
    for command in &commands {
        let help = shell.ok(&format!("{command} --help")).stdout;
        let (_, examples) = help
            .split_once("Example")
            .unwrap_or_else(|| panic!("{help}"));
        assert!(
            examples.contains(&format!("sunstone-replay {command} ")),
            "{help}"
        );
    }
    for name in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = shell.ok(&format!("completions {name}")).stdout;
        assert!(
            commands.iter().all(|it| script.contains(it)) && script.contains("fog-off"),
            "{name}"
        );
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_a_flag_after_a_command() {
    let shell = Shell::new();
    shell.write("script", &shell.ok("completions bash").stdout);
    let tab = "source ./script; COMP_WORDS=(sunstone-replay bot --minu); COMP_CWORD=2
        $(complete -p sunstone-replay | sed 's/.*-F //') --minu bot; echo ${COMPREPLY[@]}";
    let ran = std::process::Command::new("bash")
        .args(["-c", tab])
        .current_dir(shell.path(""))
        .output();
    assert_eq!(
        String::from_utf8(ran.unwrap().stdout).unwrap(),
        "--minutes\n"
    );
}
