//! The bytes of a oneprof result, in either layout. No length is believed before it is checked against what is left.

use indexmap::IndexSet;

const HEADER_BYTES: usize = 16;
const INTERVAL_BYTES: usize = 20;

#[derive(Debug)]
pub struct Fault {
    pub offset: usize,
    pub cause: String,
}

#[derive(Clone, Copy)]
pub struct Interval {
    pub start: i64,
    pub end: i64,
    pub sub_device: u32,
}

pub struct Launch<'a> {
    pub kernel: usize,
    pub offset: usize,
    intervals: &'a [u8],
}

impl Interval {
    #[inline]
    fn from_bytes(bytes: &[u8; INTERVAL_BYTES]) -> Self {
        let time = |at: usize| i64::from_le_bytes(std::array::from_fn(|byte| bytes[at + byte]));
        Self {
            start: time(0),
            end: time(8),
            sub_device: u32::from_le_bytes(std::array::from_fn(|byte| bytes[16 + byte])),
        }
    }
}

impl Launch<'_> {
    #[inline]
    pub fn intervals(&self) -> impl ExactSizeIterator<Item = Interval> {
        self.intervals.as_chunks().0.iter().map(Interval::from_bytes)
    }

    /// From the earliest start to the latest end: the intervals of a launch overlap.
    pub fn span(&self) -> Option<(i64, i64)> {
        let mut span = (i64::MAX, i64::MIN);
        for interval in self.intervals() {
            span = (span.0.min(interval.start), span.1.max(interval.end));
        }
        (!self.intervals.is_empty()).then_some(span)
    }
}

#[derive(Default)]
pub struct Profile<'a> {
    pub layout: &'static str,
    pub pid: u32,
    pub device_id: u32,
    pub execution_time: i64,
    pub metric_group: &'a str,
    /// The timer frequency and the timestamp mask.
    pub devices: Vec<(i64, i64)>,
    pub names: Vec<String>,
    pub launches: Vec<Launch<'a>>,
    /// `None` if there is no interval.
    pub highest_sub_device: Option<u32>,
}

struct Parser<'a> {
    bytes: &'a [u8],
    offset: usize,
    profile: Profile<'a>,
}

/// A field's name, made only if there is a fault in it.
type Field<'f> = &'f dyn Fn() -> String;

impl<'a> Parser<'a> {
    fn fault<T>(&self, offset: usize, field: Field, wrong: &str) -> Result<T, Fault> {
        Err(Fault { offset, cause: format!("{} {wrong}", field()) })
    }

    #[inline]
    fn array<const N: usize>(&mut self, field: Field) -> Result<[u8; N], Fault> {
        let Some(bytes) = self.bytes[self.offset..].first_chunk() else {
            return self.fault(self.offset, field, "is cut off by the end of the file");
        };
        self.offset += N;
        Ok(*bytes)
    }

    fn number(&mut self, field: Field) -> Result<i64, Fault> {
        let number = i64::from_le_bytes(self.array(field)?);
        if number < 0 { self.fault(self.offset - 8, field, "is 2^63 or more") } else { Ok(number) }
    }

    #[inline]
    fn count(&mut self, item_bytes: usize, field: Field) -> Result<usize, Fault> {
        let count = u64::from_le_bytes(self.array(field)?);
        let left = self.bytes.len() - self.offset;
        if count.checked_mul(item_bytes as u64).is_none_or(|needed| needed > left as u64) {
            return self.fault(self.offset - 8, field, &format!("is {count}, which exceeds the {left} bytes left"));
        }
        Ok(count as usize)
    }

    #[inline]
    fn items(&mut self, item_bytes: usize, field: Field) -> Result<&'a [u8], Fault> {
        let length = self.count(item_bytes, field)? * item_bytes;
        self.offset += length;
        Ok(&self.bytes[self.offset - length..self.offset])
    }

    fn metric_group(&mut self) -> Result<(), Fault> {
        let start = self.offset;
        let bytes = self.items(1, &|| "the length of the metric group".into())?;
        if !(1..4096).contains(&bytes.len()) || !bytes.iter().all(|byte| (0x20..0x7f).contains(byte)) {
            return self.fault(start, &|| "the metric group".into(), "is not 1 to 4095 bytes of printable ASCII");
        }
        self.profile.metric_group = str::from_utf8(bytes).unwrap_or_default();
        Ok(())
    }

    fn devices(&mut self) -> Result<(), Fault> {
        for at in 0..self.count(16, &|| "the device count".into())? {
            let device = (
                self.number(&|| format!("the frequency of device {at}"))?,
                self.number(&|| format!("the mask of device {at}"))?,
            );
            self.profile.devices.push(device);
        }
        Ok(())
    }

    fn name(&mut self, field: Field) -> Result<&'a [u8], Fault> {
        let name = self.items(1, field)?;
        if name.is_empty() { self.fault(self.offset - 8, field, "is 0") } else { Ok(name) }
    }

    #[inline]
    fn launch(&mut self, number: usize, kernel: usize, offset: usize) -> Result<(), Fault> {
        let launch = Launch {
            kernel,
            offset,
            intervals: self.items(INTERVAL_BYTES, &|| format!("the interval count of launch {number}"))?,
        };
        let mut highest_sub_device = self.profile.highest_sub_device;
        for (at, Interval { start, end, sub_device }) in launch.intervals().enumerate() {
            if start < 0 || end < start {
                let (within, name) = if start < 0 { (0, "start_ns") } else { (8, "end_ns") };
                let offset = self.offset - launch.intervals.len() + at * INTERVAL_BYTES + within;
                let wrong = if start.min(end) < 0 { "is 2^63 or more" } else { "is before its start_ns" };
                return self.fault(offset, &|| format!("{name} of interval {} of launch {number}", at + 1), wrong);
            }
            highest_sub_device = highest_sub_device.max(Some(sub_device));
        }
        self.profile.highest_sub_device = highest_sub_device;
        self.profile.launches.push(launch);
        Ok(())
    }

    fn current(&mut self) -> Result<(), Fault> {
        self.metric_group()?;
        self.devices()?;
        for number in 1..=self.count(9, &|| "the kernel name count".into())? {
            let name = self.name(&|| format!("the length of kernel name {number}"))?;
            self.profile.names.push(String::from_utf8_lossy(name).into_owned());
        }
        for number in 1..=self.count(12, &|| "the launch count".into())? {
            let offset = self.offset;
            let field = &|| format!("the kernel_id of launch {number}");
            let kernel = u32::from_le_bytes(self.array(field)?) as usize;
            if kernel >= self.profile.names.len() {
                return self.fault(
                    offset,
                    field,
                    &format!("is {kernel}, but there are {} names", self.profile.names.len()),
                );
            }
            self.launch(number, kernel, offset)?;
        }
        Ok(())
    }

    fn old(&mut self) -> Result<(), Fault> {
        self.devices()?;
        self.metric_group()?;
        let mut names: IndexSet<&[u8], foldhash::fast::RandomState> = IndexSet::default();
        for number in 1..=self.count(17, &|| "the launch count".into())? {
            let offset = self.offset;
            let kernel =
                names.insert_full(self.name(&|| format!("the length of the kernel name of launch {number}"))?).0;
            self.launch(number, kernel, offset)?;
        }
        self.profile.names = names.iter().map(|name| String::from_utf8_lossy(name).into_owned()).collect();
        Ok(())
    }

    fn whole(&mut self, body: fn(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        self.profile.pid = u32::from_le_bytes(self.array(&|| "pid".into())?);
        self.profile.device_id = u32::from_le_bytes(self.array(&|| "device_id".into())?);
        self.profile.execution_time = self.number(&|| "execution_time_ns".into())?;
        body(self)?;
        match self.bytes.len() - self.offset {
            0 => Ok(()),
            left => self.fault(self.offset, &|| format!("{left} bytes"), "remain after the last launch"),
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<Profile<'_>, Fault> {
    let parser = |layout| Parser { bytes, offset: 0, profile: Profile { layout, ..Profile::default() } };
    let mut current = parser("current");
    let mut old = parser("old");
    let Err(as_current) = current.whole(Parser::current) else { return Ok(current.profile) };
    let Err(as_old) = old.whole(Parser::old) else { return Ok(old.profile) };
    Err(if current.profile.metric_group.len() >= 3 || as_current.offset < HEADER_BYTES {
        as_current
    } else if !old.profile.metric_group.is_empty() {
        as_old
    } else {
        Fault { offset: HEADER_BYTES, cause: "this is not a oneprof result file".to_owned() }
    })
}
