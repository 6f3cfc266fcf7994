# shellcheck shell=bash
# Bash completion for slotsim. It asks the program for its words, so it is never out of date.

# The first word of each line of a help text that matches the pattern.
_slotsim_listed() {
    local pattern=$1
    shift
    "${COMP_WORDS[0]}" "$@" 2>/dev/null | awk -v pattern="$pattern" '$0 ~ pattern { print $1 }'
}

_slotsim() {
    local current=$2 previous=$3 command=${COMP_WORDS[1]} words=
    if ((COMP_CWORD == 1)); then
        words=$(_slotsim_listed '^  [a-z]' --help)
    elif [[ $current == -* ]]; then
        words=$("${COMP_WORDS[0]}" "$command" --help 2>/dev/null | grep -E '^  -' |
            grep -oE '^  (-[a-z], )?--[a-z-]+' | grep -oE -- '--[a-z-]+')
    else
        case $previous in
        -s | --scheduler | schedulers) words=$(_slotsim_listed . schedulers) ;;
        --model) words="fast exact simgrid paper" ;;
        --trace) words="paje perfetto" ;;
        --what-if)
            words="more-hosts= bandwidth="
            compopt -o nospace 2>/dev/null
            ;;
        generate) words="platform workload" ;;
        platform | workload)
            words=$("${COMP_WORDS[0]}" "$command" --help 2>/dev/null |
                sed -n "s/^$previous \([^:]*\):.*/\1/p")
            ;;
        --set)
            words=$(_slotsim_listed '^  [a-z]' "$command" --help | sed 's/=.*//; s/$/=/' | sort -u)
            compopt -o nospace 2>/dev/null
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _slotsim slotsim
