//! The cells of a workbook's sheets, as text and within the limits.

use std::collections::BTreeMap;
use std::io::{BufReader, Cursor};
use std::path::Path;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};

use crate::base::diagnostic::{Code, Diagnostic, Result, Warnings};
use crate::base::limits::{MIB, WORKBOOK_BYTES, WORKBOOK_CELLS};
use crate::read::sheet::cell_name;
use crate::read::{File, archive};

#[derive(Clone)]
pub struct Entry {
    pub text: String,
    pub is_number: bool,
}

/// The cells that are not empty, by row and column from 0.
pub type Grid = BTreeMap<(usize, usize), Entry>;

enum Kind<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    Ods(Box<Ods<Cursor<&'a [u8]>>>),
}

pub struct Workbook<'a> {
    file: &'a File,
    kind: Kind<'a>,
    size: Size,
}

/// What has been read, as one long text may stand in any number of cells.
#[derive(Default)]
struct Size {
    cells: u64,
    bytes: u64,
}

impl Size {
    fn add(&mut self, cells: u64, bytes: u64, file: &File) -> Result<()> {
        self.cells = self.cells.saturating_add(cells);
        self.bytes = self.bytes.saturating_add(bytes);
        if self.cells <= WORKBOOK_CELLS && self.bytes <= WORKBOOK_BYTES {
            return Ok(());
        }
        let cause = format!(
            "this workbook has more than {WORKBOOK_CELLS} cells or {} MiB of text, which is the limit",
            WORKBOOK_BYTES / MIB
        );
        Err(Diagnostic { code: Code::Limit, ..file.error(cause) }.help("save the sheet as CSV"))
    }
}

fn damaged(file: &File, cause: impl std::fmt::Display) -> Diagnostic {
    file.error(format!("cannot read this workbook: {cause}")).help("save it again as .xlsx or .ods, without a password")
}

fn entry(data: &Data) -> Option<Entry> {
    let text = match data {
        Data::Empty => return None,
        Data::Bool(flag) => u8::from(*flag).to_string(),
        // No-break spaces look like blanks, but a recipe cannot name them.
        Data::String(text) => text.replace('\u{a0}', " ").trim().to_owned(),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            format!("{:.6} s", time.as_f64() * 86400.0)
        }
        Data::DateTime(time) if time.as_f64() < 3e6 => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}").replace("T00:00:00", "")
        }
        Data::DurationIso(text) => match text.parse::<jiff::SignedDuration>() {
            Ok(duration) => format!("{} s", duration.as_secs_f64()),
            Err(_) => text.clone(),
        },
        other => other.to_string(),
    };
    (!text.is_empty()).then_some(Entry { text, is_number: matches!(data, Data::Int(_) | Data::Float(_)) })
}

/// An .ods file says how often a row or a cell repeats, and calamine writes them all out.
fn measure_ods(file: &File) -> Result<()> {
    let mut zip = zip::ZipArchive::new(Cursor::new(&file.bytes[..])).map_err(|error| damaged(file, error))?;
    let content = zip.by_name("content.xml").map_err(|error| damaged(file, error))?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let count = |tag: &BytesStart, name: &str| {
        let attribute = tag.try_get_attribute(name).ok().flatten();
        attribute.and_then(|attribute| attribute.value.parse::<u32>().ok()).map_or(1, u64::from)
    };
    let mut size = Size::default();
    let mut buffer = Vec::new();
    let [mut row, mut column, mut width, mut area] = [0u64; 4];
    let [mut rows, mut columns] = [1u64; 2];
    loop {
        buffer.clear();
        let bytes = match reader.read_event_into(&mut buffer).map_err(|error| damaged(file, error))? {
            Event::Eof => return Ok(()),
            Event::Text(text) => text.trim().len() as u64,
            Event::Start(tag) => match tag.name().as_ref() {
                "table:table" => {
                    [row, width, area] = [0; 3];
                    0
                }
                "table:table-row" => {
                    rows = count(&tag, "table:number-rows-repeated");
                    row += rows;
                    column = 0;
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = count(&tag, "table:number-columns-repeated");
                    column += columns;
                    if tag.contains("value") || tag.contains("formula") { tag.len() as u64 / 4 + 1 } else { 0 }
                }
                "text:s" => count(&tag, "text:c"),
                _ => 0,
            },
            _ => 0,
        };
        if bytes > 0 {
            width = width.max(column);
            let before = std::mem::replace(&mut area, row.saturating_mul(width));
            size.add(area.saturating_sub(before), bytes.saturating_mul(rows).saturating_mul(columns), file)?;
        }
    }
}

impl<'a> Workbook<'a> {
    pub fn open(file: &'a File) -> Result<Self> {
        archive::check_unpacked_size(&file.bytes, Path::new(&file.shown), WORKBOOK_BYTES)?;
        let bytes = Cursor::new(&file.bytes[..]);
        let kind = if super::is_ods(&file.bytes) {
            measure_ods(file)?;
            Kind::Ods(Box::new(Ods::new(bytes).map_err(|error| damaged(file, error))?))
        } else {
            Kind::Xlsx(Box::new(Xlsx::new(bytes).map_err(|error| damaged(file, error))?))
        };
        Ok(Self { file, kind, size: Size::default() })
    }

    /// Each sheet of cells, and whether it is hidden.
    pub fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = match &self.kind {
            Kind::Xlsx(book) => book.sheets_metadata(),
            Kind::Ods(book) => book.sheets_metadata(),
        };
        let of_cells = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        of_cells.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect()
    }

    pub fn grid(&mut self, sheet: &str, warnings: &mut Warnings) -> Result<Grid> {
        let file = self.file;
        let mut grid = Grid::new();
        let mut add = |grid: &mut Grid, place: (usize, usize), entry: Option<Entry>| {
            let Some(entry) = entry else { return Ok(()) };
            self.size.add(1, entry.text.len() as u64, file)?;
            grid.insert(place, entry);
            Ok(())
        };
        match &mut self.kind {
            Kind::Ods(book) => {
                let range = book.worksheet_range(sheet).map_err(|error| damaged(file, error))?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    add(&mut grid, (top as usize + row, left as usize + column), entry(data))?;
                }
            }
            Kind::Xlsx(book) => {
                let mut cells = book.worksheet_cells_reader(sheet).map_err(|error| damaged(file, error))?;
                while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|error| damaged(file, error))? {
                    let place = (cell.pos.0 as usize, cell.pos.1 as usize);
                    let data = Data::from(cell.value);
                    if cell.formula.is_some() && data == Data::Empty {
                        let warning =
                            Diagnostic::new(Code::DoubtfulData, "a formula has no stored value, so it is NULL")
                                .help("open the workbook in a spreadsheet program, and save it");
                        warnings.add_case(
                            warning,
                            format_args!("{}[{sheet}] {}", file.name, cell_name(place.1, place.0 + 1)),
                        );
                    }
                    add(&mut grid, place, entry(&data))?;
                }
                drop(cells);
                // A name that is merged down over several rows holds for each.
                for merged in book.merge_cells_by_sheet_name(sheet).map_err(|error| damaged(file, error))? {
                    let (top, left) = (merged.start.0 as usize, merged.start.1 as usize);
                    let Some(name) = grid.get(&(top, left)).cloned() else { continue };
                    // A measurement must not become several runs.
                    if name.is_number && name.text.contains('.') {
                        continue;
                    }
                    for row in top + 1..=merged.end.0 as usize {
                        add(&mut grid, (row, left), Some(name.clone()))?;
                    }
                }
            }
        }
        Ok(grid)
    }
}
