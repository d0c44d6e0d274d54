// Write your text here. `benchtex values` lists the keys for #val("...") and for placeholders.
#import "values.typ": val
<% for chapter in chapters %>

<% if not loop.first %>
#pagebreak()
<% endif %>
= << chapter.typst_title >>
<% if chapter.comparison %>
<% set name = chapter.comparison %>

<% if not chapter.has_benchmarks %>
We compare #val("<< name >>.tools") tools. None does better than #val("<< name >>.best").
<% elif chapter.has_gaps and not chapter.has_failures %>
We compare #val("<< name >>.tools") tools on #val("<< name >>.benchmarks") benchmarks, of which every tool ran
#val("<< name >>.common").
<% elif not chapter.has_failures %>
We compare #val("<< name >>.tools") tools on #val("<< name >>.benchmarks") benchmarks. Over all of them, none does better
than #val("<< name >>.best").
<% else %>
We compare #val("<< name >>.tools") tools. Of the benchmarks (#val("<< name >>.benchmarks") in all), every tool solves
#val("<< name >>.common"), and at least one tool solves #val("<< name >>.virtual_best.solved"). No tool ranks above
#val("<< name >>.best"), which solves @@ shown('<< name >>.' ~ val('<< name >>.best') ~ '.solved') @@.
<% endif %>
<% endif %>

<% for input in chapter.inputs %>
<@ if '<< input >>' in benchtex.made @>
#include "<< input >>.typ"
<@ endif @>
<% endfor %>
<% endfor %>
