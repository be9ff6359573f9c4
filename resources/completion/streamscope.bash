# shellcheck shell=bash
# Completion for bash. The program itself knows its commands, options, lessons and variants.

_streamscope() {
  local lines word
  mapfile -t lines < <("${COMP_WORDS[0]}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
  COMPREPLY=()
  if [[ ${lines[0]:-} == files ]]; then
    mapfile -t COMPREPLY < <(compgen -f -- "${COMP_WORDS[COMP_CWORD]}")
  elif [[ ${lines[0]:-} == hosts ]] && declare -F _known_hosts_real >/dev/null; then
    _known_hosts_real -a -- "${COMP_WORDS[COMP_CWORD]}"
  fi
  for word in "${lines[@]:1}"; do
    COMPREPLY+=("$word")
  done
}

complete -o filenames -F _streamscope streamscope
