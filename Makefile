BENCHTEX := target/release/benchtex
PYTHON ?= python3
# A folder with BenchExec results named integration-*, for `make bench`.
BENCHEXEC ?= ../shared/samples/benchexec
# The data of the published figures, with the matplotlib script that draws them.
GALLERY ?= ../shared/gallery

.PHONY: report binary test test-all bench

report: binary
	@$(BENCHTEX) build report $(if $(DATA),--data "$(DATA)" --set title="GPURepair: evaluation") \
		$$(command -v latexmk >/dev/null && echo --pdf)
	@command -v latexmk >/dev/null || echo "No PDF, as latexmk is not installed: open report/build/report.html." \
		"For the PDF, on Debian or Ubuntu: apt install latexmk texlive-latex-recommended texlive-pictures"

binary:
	cargo build --release --locked

test:
	cargo test --locked

# Also the tests that need LaTeX, Typst, pdftotext and cmark-gfm.
test-all:
	cargo test --locked -- --include-ignored

target/bench/venv/ready: benches/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet -r $<
	touch $@

bench: binary target/bench/venv/ready
	@for tool in hyperfine rg time pdflatex; do env $$tool --version >/dev/null 2>&1 || \
		{ echo "make bench needs $$tool; on Debian or Ubuntu: apt install hyperfine ripgrep time texlive-pictures texlive-latex-recommended"; exit 1; }; done
	target/bench/venv/bin/python benches/bench.py --benchexec "$(BENCHEXEC)" --gallery "$(GALLERY)" $(CASES)
