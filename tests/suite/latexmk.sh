#!/bin/sh
# Stands in for latexmk: the "PDF" is a copy of the file to compile.
for argument; do
  case $argument in -outdir=*) folder=${argument#-outdir=} ;; esac
done
cp "$argument" "$folder/$(basename "$argument" .tex).pdf"
