//! A second reader and writer of the format, made from `docs/format.md` and with none of the
//! store's code. It also makes files with right checksums and wrong contents.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Mark {
    pub records: u64,
    pub tick: u64,
    pub head: [u8; 32],
    pub schema: u64,
    pub rules: u64,
}

pub fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 128 {
        bytes.push(number as u8 | 128);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

pub fn take_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes.split_off_first()?;
        number |= u64::from(byte & 127) << shift;
        if *byte < 128 {
            return Some(number);
        }
    }
    None
}

pub fn frame(kind: u8, body: &[u8]) -> Vec<u8> {
    let start = [
        &b"SUN"[..],
        &[kind, if kind == b'H' { 2 } else { 1 }],
        &(body.len() as u32).to_le_bytes(),
        body,
    ]
    .concat();
    [&start[..], &blake3::hash(&start).as_bytes()[..16]].concat()
}

pub fn take_frame<'a>(kind: u8, bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(bytes.get(5..9)?.try_into().ok()?) as usize;
    let whole = bytes.split_off(..9 + length + 16)?;
    Some(&whole[9..9 + length]).filter(|body| frame(kind, body) == whole)
}

pub fn record(kind: u64, gap: u64, payload: &[u8]) -> Vec<u8> {
    let gap = if !matches!(kind, 4 | 5) {
        varint(gap)
    } else {
        Vec::new()
    };
    [
        varint(payload.len() as u64 * 8 + kind),
        gap,
        payload.to_vec(),
    ]
    .concat()
}

/// Its kind, its gap and its payload.
fn take_record<'a>(bytes: &mut &'a [u8]) -> Option<(u64, u64, &'a [u8])> {
    let tag = take_varint(bytes)?;
    let gap = if !matches!(tag % 8, 4 | 5) {
        take_varint(bytes)?
    } else {
        0
    };
    Some((
        tag % 8,
        gap,
        bytes.split_off(..usize::try_from(tag / 8).ok()?)?,
    ))
}

impl Mark {
    pub fn bytes(&self) -> Vec<u8> {
        let [records, tick, schema, rules] =
            [self.records, self.tick, self.schema, self.rules].map(varint);
        [records, tick, self.head.to_vec(), schema, rules].concat()
    }

    pub fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some(Self {
            records: take_varint(bytes)?,
            tick: take_varint(bytes)?,
            head: bytes.split_off(..32)?.try_into().ok()?,
            schema: take_varint(bytes)?,
            rules: take_varint(bytes)?,
        })
    }

    /// Follows the chain over as many whole steps as `records` starts with, and takes them off it.
    pub fn after(mut self, records: &mut &[u8]) -> Self {
        while let Some(next) = self.after_step(records) {
            self = next;
        }
        self
    }

    fn after_step(mut self, records: &mut &[u8]) -> Option<Self> {
        let mut rest = *records;
        let (kind, gap, mut payload) = take_record(&mut rest)?;
        (self.records, self.tick) = (self.records + 1, self.tick.checked_add(gap)?);
        if kind == 0 || kind == 6 {
            let name = usize::try_from(take_varint(&mut payload)?).ok()?;
            payload.split_off(..name)?;
            take_varint(&mut payload)?;
        }
        if kind <= 1 || kind == 6 {
            (self.schema, self.rules) = (take_varint(&mut payload)?, take_varint(&mut payload)?);
        }
        let mut parent = None;
        if kind == 6 {
            let tuning = usize::try_from(take_varint(&mut payload)?).ok()?;
            payload.split_off(..tuning)?;
            if *payload.split_off_first()? == 1 {
                parent = Some(Self::take(&mut payload)?);
            }
        }
        let mut ahead = rest;
        while let Some((4 | 5, ..)) = take_record(&mut ahead) {
            (self.records, rest) = (self.records + 1, ahead);
        }
        let step = records.split_off(..records.len() - rest.len())?;
        self.head = blake3::hash(&[&self.head, step].concat()).into();
        Some(parent.unwrap_or(self))
    }

    pub fn tip(&self, through: u64) -> Vec<u8> {
        [self.bytes(), varint(through), vec![0]].concat()
    }
}

/// A block of `records` after `start`, and its end. Without a level of deflate it is a commit.
pub fn block(start: Mark, records: &[u8], level: Option<u8>) -> (Vec<u8>, Mark) {
    let end = start.after(&mut &*records);
    let payload = level.map_or(records.to_vec(), |level| {
        miniz_oxide::deflate::compress_to_vec(records, level)
    });
    let body = [
        start.bytes(),
        end.bytes(),
        vec![level.is_some().into()],
        payload,
    ];
    (frame(b'B', &body.concat()), end)
}

/// Checks the block that `bytes` starts with. Gives its start, its records and its end.
pub fn take_block(bytes: &mut &[u8]) -> Option<(Mark, Vec<u8>, Mark)> {
    let mut body = take_frame(b'B', bytes)?;
    let (start, end) = (Mark::take(&mut body)?, Mark::take(&mut body)?);
    let records = match body.split_first()? {
        (0, plain) => plain.to_vec(),
        (_, deflated) => miniz_oxide::inflate::decompress_to_vec(deflated).ok()?,
    };
    (start.after(&mut &records[..]) == end).then_some((start, records, end))
}

/// The records of each of a bundle's segments.
pub fn segments(mut bundle: &[u8]) -> Vec<Vec<u8>> {
    take_frame(b'M', &mut bundle).expect("a manifest");
    if bundle.starts_with(b"SUNX") {
        take_frame(b'X', &mut bundle).expect("whole extras");
    }
    std::iter::from_fn(|| Some(take_block(&mut bundle)?.1)).collect()
}

pub fn bundle(segments: &[&[u8]], level: u8) -> Vec<u8> {
    let (mut blocks, mut mark) = (Vec::new(), Mark::default());
    for records in segments {
        let (bytes, end) = block(mark, records, Some(level));
        blocks.extend(bytes);
        mark = end;
    }
    [frame(b'M', &mark.tip(mark.tick)), blocks].concat()
}
