//! Workbooks and archives.

use std::io::{Cursor, Write};

use crate::fixture::Folder;

pub fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The XML of a sheet with these comma-separated rows.
fn sheet(rows: &str) -> String {
    let mut xml = String::new();
    for (row, line) in (1..).zip(rows.lines()) {
        xml += &format!("<row r=\"{row}\">");
        for (column, cell) in ('A'..).zip(line.split(',')).filter(|(_, cell)| !cell.is_empty()) {
            xml += &match cell.parse::<f64>() {
                Ok(_) => format!("<c r=\"{column}{row}\"><v>{cell}</v></c>"),
                Err(_) => format!("<c r=\"{column}{row}\" t=\"inlineStr\"><is><t>{cell}</t></is></c>"),
            };
        }
        xml += "</row>";
    }
    xml
}

/// An .xlsx file of sheets, each with its name and the XML of its rows.
pub fn workbook_of_xml(sheets: &[(&str, String)]) -> Vec<u8> {
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut listed = String::new();
    let mut related = String::new();
    let mut members = Vec::new();
    for (nth, (name, rows)) in (1..).zip(sheets) {
        listed += &format!("<sheet name=\"{name}\" sheetId=\"{nth}\" r:id=\"s{nth}\"/>");
        related += &format!("<Relationship Id=\"s{nth}\" Type=\"{KINDS}/worksheet\" Target=\"worksheets/{nth}.xml\"/>");
        members.push((
            format!("xl/worksheets/{nth}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root = format!("<Relationship Id=\"w\" Type=\"{KINDS}/officeDocument\" Target=\"xl/workbook.xml\"/>");
    members.push(("_rels/.rels".to_owned(), format!("<Relationships>{root}</Relationships>")));
    members.push(("xl/_rels/workbook.xml.rels".to_owned(), format!("<Relationships>{related}</Relationships>")));
    members
        .push(("xl/workbook.xml".to_owned(), format!("<workbook xmlns:r=\"r\"><sheets>{listed}</sheets></workbook>")));
    zipped(&members.iter().map(|(name, xml)| (name.as_str(), xml.as_bytes())).collect::<Vec<_>>())
}

fn book(sheets: &[(&str, &str)], keys: &str) -> Folder {
    let folder = Folder::source(&[], &format!("path = 'b.xlsx'\n{keys}"));
    folder
        .write("b.xlsx", workbook_of_xml(&sheets.iter().map(|(name, rows)| (*name, sheet(rows))).collect::<Vec<_>>()));
    folder
}

#[test]
fn a_row_knows_its_sheet_and_an_error_its_cell() {
    let folder = book(&[("Data", "My results\n\n,name,time\n,a,1.5\n,b,2")], "");
    assert_eq!(folder.quietly("name, time, _file, _line"), "a,1.5,b.xlsx[Data],4;b,2,b.xlsx[Data],5");
    book(&[("Data", "name,time\na,1\nb,2\nc,slow")], "")
        .fails(&["query", "SELECT * FROM runs"], &["Data", "B4", "slow"]);
}

#[test]
fn sheets_are_chosen_by_name_or_pattern() {
    let sheets = [("old", "name,time\na,8"), ("new", "name,time\na,2"), ("Notes", "ran on Monday")];
    book(&sheets, "").fails(&["query", "SELECT * FROM runs"], &["old, new, Notes", "sheet = "]);
    assert_eq!(book(&sheets, "sheet = 'new'").quietly("time"), "2");
    assert_eq!(book(&sheets, "sheet = '{tool}'\nskip_sheets = 'Notes'").quietly("tool, time"), "old,8;new,2");
    assert_eq!(book(&[("S", "name,time,,x\na,8,,y\nb,9")], "range = 'A1:B2'").quietly("*"), "a,8,b.xlsx[S],2");
}

#[test]
fn init_takes_sheets_for_tools() {
    let folder =
        book(&[("old", "name,time\na,8\nb,4"), ("new", "name,time\na,2\nb,1"), ("Notes", "ran on Monday")], "");
    std::fs::remove_file(folder.path("report.toml")).unwrap();
    folder.ok(&["init", "b.xlsx"]).says(&["sheets left out: Notes"]);
    assert_eq!(folder.shown("main.new.speedup", &[]), "4.00");
}

#[test]
fn an_ods_file_reads_as_an_xlsx_file_does() {
    let folder = Folder::with(&[]);
    folder.copy("tests/inputs", ".");
    for file in ["book.ods", "book.xlsx"] {
        assert_eq!(folder.query("SELECT tool, time FROM runs", &[file]), "old,8;new,2.5");
    }
}

#[test]
fn an_archive_is_a_folder_to_a_path_that_names_it() {
    for archive in ["runs.zip", "runs.tar", "runs.tar.xz"] {
        let folder = Folder::source(&[], &format!("path = '{archive}/r/{{tool}}.csv'"));
        folder.copy("tests/inputs", ".");
        assert_eq!(folder.quietly("tool, _file"), format!("new,{archive}/r/new.csv;old,{archive}/r/old.csv"));
    }
    let folder = Folder::with(&[]);
    folder.write("d/all.zip", zipped(&[("old.csv", b"name,time\na,8\n"), ("new.csv", b"name,time\na,2\n")]));
    folder.ok(&["init", "d"]);
    assert_eq!(folder.shown("main.new.speedup", &[]), "4.00");
}
