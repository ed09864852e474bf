#!/usr/bin/env bash
# What the workbook holds that an edit could lose, and the tools at hand.
. "${BASH_SOURCE[0]%macro.sh}../../_lib.sh" || exit

workbook=${FILE:-}
named="[\"']([^\"']+\.[xX][lL][sStT][xXmMbB]?)[\"']|([^[:space:]\"'\`(=@]+\.[xX][lL][sStT][xXmMbB]?)"
words=()
eval "words=($WAYS_COMMAND_WORDS)"
# A word is the workbook's path, or else a text that mentions it: a script or the prompt.
for text in "${words[@]}" "$WAYS_COMMAND_INPUT" "$WAYS_PROMPT"; do
  [[ $workbook ]] && break
  if [[ $text == *.[xX][lL][sStT]* && (-f $text || -f $WAYS_COMMAND_DIR/$text) ]]; then
    workbook=$text
  elif [[ $text =~ $named ]]; then
    workbook=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
  fi
done
if [[ $workbook == [!/]* && $WAYS_COMMAND_DIR ]]; then workbook=$WAYS_COMMAND_DIR/$workbook; fi

if [[ $workbook ]]; then
  name=${workbook##*/}
  # A zip ends with the names of its parts, so nothing needs unpacking.
  if [[ -f $workbook && ! -L $workbook ]]; then
    parts=$(tail -c 262144 <"$workbook" | grep -aoE 'xl/(vbaProject|charts|pivotTables|externalLinks|slicers|media)')
  fi
  echo "**Workbook**: $(code "$name")"
  if [[ $parts == *vbaProject* ]]; then
    echo "**Warning: macro-enabled, with VBA inside.** Load it with \`keep_vba=True\`, keep the extension, and do not run the macros."
  elif [[ $name == *.[xX][lL][sStT][mM] ]]; then
    echo "**Warning: macro-enabled, so it may hold VBA.** Load it with \`keep_vba=True\` and keep the extension."
  fi
  [[ $name == *.[xX][lL][sS] || $name == *.[xX][lL][sS][bB] ]] && echo "openpyxl cannot read this format; convert a copy."
  for part in charts pivotTables externalLinks slicers media; do
    if [[ $parts == *$part* ]]; then echo "$part"; fi
  done | listed "**Check after saving that it still has its**"
  [[ -e ${workbook%"$name"}~\$$name ]] && echo "It seems to be open in Excel, whose next save would overwrite your changes."
fi
installed xlsx2csv in2csv soffice libreoffice | listed "**Installed**"
exit 0
