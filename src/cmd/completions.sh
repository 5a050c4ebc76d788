#!/bin/sh
# Write a shell's completions from the program's own help, so that the two cannot drift apart.
# Usage: completions.sh PROGRAM frametail|_frametail|frametail.fish

# The single quotes hold code for the shell that is written for.
# shellcheck disable=SC2016
set -eu
program=$1

# A line a command: its name, then what it does.
commands() {
    "$program" --help | sed -n '/^Commands:$/,/^$/s/^  //p'
}

# A line an option: its name, its value ("-" for none), then what it does.
options() {
    "$program" "$1" --help | sed -n '/^Options:$/,/^$/p' | awk '
        /^  --/ && !/[^ ]  / { first = $0; getline; $0 = first $0 }
        /^  --/ { split($0, parts, /  +/); print parts[2], parts[2] ~ / / ? "" : "-", parts[3] }'
}

choices() {
    echo "$1" | tr '|' ' '
}

write_bash() {
    names=$(commands | awk '{ print $1 }' | xargs)
    cat <<EOF
_frametail() {
    local word=\${COMP_WORDS[COMP_CWORD]} before=\${COMP_WORDS[COMP_CWORD-1]}
    local command= words= i
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ -z \$command && " $names " == *" \${COMP_WORDS[i]} "* ]] && command=\${COMP_WORDS[i]}
        [[ \${COMP_WORDS[i]} == -- ]] && { mapfile -t COMPREPLY < <(compgen -c -- "\$word"); return; }
    done
    [[ \$before == = ]] && before=\${COMP_WORDS[COMP_CWORD-2]}
    case \${command:-watch}:\$before:\$word in
EOF
    for name in $names; do
        options "$name" | while read -r option value _; do
            case $value in *'|'*) echo "    $name:$option:*) words='$(choices "$value")' ;;" ;; esac
        done
        echo "    $name:*:-*) words='$(options "$name" | awk '{ print $1 }' | xargs)' ;;"
    done
    cat <<EOF
    *) [[ \$COMP_CWORD == 1 ]] && words='$names' ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "\$words" -- "\$word")
}
complete -o default -F _frametail frametail
EOF
}

write_zsh() {
    printf '%s\n' '#compdef frametail' '' 'local -a commands=('
    commands | while read -r name summary; do echo "  \"$name:$summary\""; done
    printf '%s\n' ')' 'local command=watch' \
        'if (( CURRENT > 2 )) && [[ -n ${(M)commands:#$words[2]:*} ]]; then' \
        '  command=$words[2]; shift words; (( CURRENT-- ))' \
        'elif (( CURRENT == 2 )); then' '  _describe command commands' 'fi' 'case $command in'
    commands | while read -r name _; do
        printf '%s) _arguments -S \\\n' "$name"
        options "$name" | while read -r option value help; do
            case $value in
            -) argument="[$help]" ;;
            FILE) argument="=[$help]:file:_files" ;;
            *'|'*) argument="=[$help]:choice:($(choices "$value"))" ;;
            *) argument="=[$help]:value: " ;;
            esac
            printf '  "*%s%s" \\\n' "$option" "$argument"
        done
        if [ "$name" = run ]; then echo '  "*::command:_normal" ;;'; else echo '  "*:file:_files" ;;'; fi
    done
    echo 'esac'
}

write_fish() {
    others=$(commands | awk 'NR > 1 { print $1 }' | xargs)
    commands | while read -r name summary; do
        echo "complete -c frametail -n __fish_use_subcommand -a $name -d \"$summary\""
        condition="__fish_seen_subcommand_from $name"
        if [ "$name" = watch ]; then condition="not __fish_seen_subcommand_from $others"; fi
        options "$name" | while read -r option value help; do
            case $value in
            -) argument= ;;
            FILE) argument=' -r' ;;
            *'|'*) argument=" -x -a '$(choices "$value")'" ;;
            *) argument=' -x' ;;
            esac
            echo "complete -c frametail -n '$condition' -l ${option#--}$argument -d \"$help\""
        done
    done
}

case $2 in
frametail) write_bash ;;
_frametail) write_zsh ;;
*.fish) write_fish ;;
*) exit 2 ;;
esac
