#!/usr/bin/env bash
# The baseline of graph-make: the same links by sed, sort and join, in both directions. Usage: graph-pipeline.sh DUMPS OUT
# It is given every ease: the C locale, sort on all cores with 1 GiB, one tuple a line, fixed columns, no chain of over two redirects.
set -euo pipefail
export LC_ALL=C
dumps=$1
cd "$2"
tab=$'\t'
by() { sort -S 1G -T . -t "$tab" "$@"; }
match() { join -t "$tab" "$@"; }
# The rows of namespace 0, as ID TAB REST. Back-references would make sed several times slower.
rows() { gzip -dc "$dumps/$1.sql.gz" | sed -n "/^([0-9]*,0,/{s/^(//;s/,0,/$tab/;$2;p}"; }

rows page "s/',0,0,.*/'${tab}0/;s/',1,0,.*/'${tab}1/" | by -k2,2 > pages
sed -n "s/$tab.*${tab}0\$//p" pages | sed "s/.*/&$tab&/" | by -k1,1 > articles
rows redirect "s/,'','').\$//" | by -k2,2 | match -j 2 -o 1.1,2.1 - pages | by -k2,2 > redirects
match -1 2 -o 1.1,2.2 redirects articles | by -k1,1 > direct
match -1 2 -o 1.1,2.2 redirects direct | by -k1,1 - direct articles > final
match -o 1.2,2.2 <(by -k1,1 pages) final | by -k1,1 > titles
rows linktarget 's/).$//' | by -k2,2 | match -1 2 -o 1.1,2.2 - titles | by -k1,1 > targets

rows pagelinks 's/).$//' | by -k1,1 | match -o 1.2,2.2 - final | by -k1,1 | match -o 1.2,2.2 - targets |
  awk -F "$tab" '$1 != $2' | by -u > outgoing
by -k2,2 outgoing > incoming
wc -l < incoming
