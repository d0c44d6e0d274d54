#!/bin/sh
# Stands in for latexmk: the "PDF" is a copy of the file to compile.
for argument; do
  case $argument in -outdir=*) folder=${argument#-outdir=} ;; -jobname=*) job=${argument#-jobname=} ;; esac
done
cp "$argument" "$folder/$job.pdf"
