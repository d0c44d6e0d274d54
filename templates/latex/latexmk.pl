# A document chooses the names of its bibliographies and indexes, so their programs are started without a shell.
use File::Basename;
sub start { return system { $_[0] } @_; }
$kpsewhich = 'NONE';
$biber = 'internal start biber %S';
$makeindex = 'internal start makeindex -o %D %S';

# BibTeX runs where LaTeX does, so that ../refs is found. There it would take a chapter's .aux file of an earlier run
# by hand, so it is given all of this run's in one.
sub with_chapters {
    my ($folder, $name, $depth) = @_;
    open(my $aux, '<', "$folder/$name") or return ();
    return map { /^\\\@input\{(.*)\}/ ? ($depth < 4 ? with_chapters($folder, $1, $depth + 1) : ()) : $_ } <$aux>;
}
sub start_bibtex {
    my ($job, $folder) = fileparse($_[0], '.aux');
    open(my $whole, '>', "${folder}benchtex-whole.aux") or return 256;
    print $whole with_chapters($folder, "$job.aux", 0);
    close($whole);
    my $status = start('bibtex', "${folder}benchtex-whole.aux");
    rename("${folder}benchtex-whole.$_", "$folder$job.$_") for ('bbl', 'blg');
    return $status;
}
$bibtex_fudge = 0;
$bibtex = 'internal start_bibtex %S';
