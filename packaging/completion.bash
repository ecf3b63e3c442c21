# shellcheck shell=bash
# Completes spinney's commands, options and choices. They are read from its own help.

_spinney() {
  local program=${COMP_WORDS[0]} word=$2 previous=$3 words
  if ((COMP_CWORD == 1)); then
    words="--help --version $("$program" --help 2>/dev/null |
      sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ ${COMP_WORDS[1]} == cache && $COMP_CWORD == 2 && $word != -* ]]; then
    words="info clear"
  else
    local options
    options=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-.,\)\?--/--/p')
    if [[ $word == -* ]]; then
      words=$(cut -d ' ' -f 1 <<<"$options")
    else
      # A value's name such as on|off lists the choices.
      words=$(awk -v option="$previous" '$1 == option && $2 ~ /^[-a-z0-9]+(\|[-a-z0-9]+)+$/ {
        gsub(/\|/, " ", $2); print $2 }' <<<"$options")
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _spinney spinney
