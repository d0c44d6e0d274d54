//! The sizes of a sparse matrix, from the first line of its `.smtx` file.

use super::File;
use super::registry::{Method, Reader};
use crate::base::diagnostic::{Result, excerpt};
use crate::cells;
use crate::frame::{Table, TableBuilder};
use crate::recipe::Format;

pub const READER: Reader = Reader {
    formats: &[Format::Smtx],
    extensions: &["smtx"],
    recognises: |file| file.is_named(&["smtx"]),
    roles: &[],
    method: Method::Tables { read: |file, _, _| read(file), empty: Some(|_| vec![builder().read_from("", &[])]) },
};

fn builder() -> TableBuilder {
    TableBuilder::new("matrices", "matrix rows cols nnz")
}

fn read(file: &File) -> Result<Vec<Table>> {
    let text = file.lossy_text();
    let line = text.lines().next().unwrap_or_default();
    let sizes: Option<Vec<i64>> =
        line.split(',').map(|size| size.trim().parse().ok().filter(|&size| size >= 0)).collect();
    let Some(&[rows, cols, nnz]) = sizes.as_deref() else {
        return Err(file.error_at(
            1,
            format!("expected `rows, cols, nnz`, three integers of 0 or more, but found {}", excerpt(line)),
        ));
    };
    let mut table = builder();
    table.push(Some(1), cells![file.name.trim_end_matches(".smtx"), rows, cols, nnz]);
    Ok(vec![table.read_from(&file.name, &[])])
}
