#!/usr/bin/env bash
# A whyseq runner for a toy editor with the events copy, paste, clear, type, undo and save.
# It answers each line {"events":[...]} with a verdict. Saving just after undoing a paste fails.

execute() {
    local step=0 clipboard='' edits=() undone=''
    for event in "$@"; do
        step=$((step + 1))
        local verdict=''
        case $event in
        copy) clipboard=full ;;
        clear) clipboard='' ;;
        type) edits+=(type) ;;
        paste) [[ $clipboard ]] && edits+=(paste) || verdict=blocked ;;
        undo) ((${#edits[@]})) || verdict=blocked ;;
        save) [[ $undone != paste ]] || verdict=fail ;;
        esac
        if [[ $verdict ]]; then
            echo "{\"verdict\":\"$verdict\",\"step\":$step}"
            return
        fi
        undone=''
        if [[ $event == undo ]]; then
            undone=${edits[-1]}
            unset 'edits[-1]'
        fi
    done
    echo '{"verdict":"pass"}'
}

while read -r request; do
    list=${request#*[}
    # These names need no real JSON parser.
    IFS=', ' read -ra events <<<"${list//[\"\]\}]/}"
    execute "${events[@]}"
done
