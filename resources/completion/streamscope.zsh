#compdef streamscope
# Completion for zsh. The program itself knows its commands, options, lessons and variants.

local -a lines
lines=("${(@f)$("$words[1]" --complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)}")
compadd -- "${(@)lines[2,-1]}"
[[ $lines[1] == files ]] && _files
[[ $lines[1] == hosts ]] && { autoload -Uz _ssh_hosts; _ssh_hosts 2>/dev/null || _hosts }
return 0
