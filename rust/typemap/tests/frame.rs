//! Seeded property tests of the frame and its reader.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use allocator_api2::alloc::{AllocError, Allocator, Global, Layout};
use jynx_typemap::{Form, Frame, FrameError, MAX_MESSAGE_BYTES, Reader, Tag, split_trailer};

#[derive(Debug, PartialEq)]
enum Field {
    Number(u64),
    Tagged(Tag),
    Bytes(Vec<u8>),
    Text(Vec<u16>),
}

fn random_field(random: &mut fastrand::Rng) -> Field {
    let length = random.usize(..3000);
    match random.u8(..4) {
        0 => Field::Number(random.u64(..)),
        1 => Field::Tagged(Tag::new(random.u8(..), random.choice(Form::ALL).unwrap())),
        2 => Field::Bytes((0..length).map(|_| random.u8(..)).collect()),
        _ => Field::Text((0..length).map(|_| random.u16(..)).collect()),
    }
}

fn write(frame: &Frame, field: &Field) -> Result<(), FrameError> {
    match field {
        Field::Number(number) => frame.put(*number),
        Field::Tagged(tag) => frame.put(tag.to_bits()),
        Field::Bytes(bytes) => {
            frame.put(bytes.len() as u32)?;
            frame.put_bytes(bytes)
        }
        Field::Text(units) => {
            frame.put(units.len() as u32)?;
            frame.align_for_utf16()?;
            frame.put_bytes(bytemuck::cast_slice(units))
        }
    }
}

fn read_like(reader: &mut Reader<'_>, field: &Field) -> Result<Field, FrameError> {
    Ok(match field {
        Field::Number(_) => Field::Number(reader.get()?),
        Field::Tagged(_) => Field::Tagged(reader.tag()?),
        Field::Bytes(_) => Field::Bytes(reader.counted_bytes()?.to_vec()),
        Field::Text(_) => Field::Text(reader.utf16()?.to_vec()),
    })
}

#[test]
fn messages_stay_readable_while_nested_ones_grow_the_frame() {
    for seed in 0..50 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let frame = Frame::new().unwrap();
        let mut open = Vec::new();
        for _ in 0..8 {
            let fields: Vec<_> = (0..random.u8(1..20))
                .map(|_| random_field(random))
                .collect();
            let start = frame.top();
            fields
                .iter()
                .for_each(|field| write(&frame, field).unwrap());
            let message = frame.receive(start, frame.top()).unwrap();
            open.push((message, fields));
        }
        assert!(frame.moves() > 0, "seed {seed}");
        for (message, fields) in open.into_iter().rev() {
            let mut reader = Reader::new(&message);
            for field in &fields {
                assert_eq!(
                    &read_like(&mut reader, field).unwrap(),
                    field,
                    "seed {seed}"
                );
            }
            assert!(reader.is_empty(), "seed {seed}");
        }
    }
}

#[test]
fn a_cut_message_is_malformed() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let (frame, field) = (Frame::new().unwrap(), random_field(random));
        write(&frame, &field).unwrap();
        let message = frame.receive(0, random.usize(1..frame.top())).unwrap();
        let outcome = read_like(&mut Reader::new(&message), &field);
        assert_eq!(outcome, Err(FrameError::Malformed));
    }
}

#[test]
fn the_trailer_is_split_from_the_values() {
    let message = [&[7][..], &9u64.to_ne_bytes(), &1u32.to_ne_bytes()].concat();
    let (mut values, mut trailer) = split_trailer(&message).unwrap();
    assert_eq!((values.get(), trailer.get()), (Ok(7u8), Ok(9u64)));
    assert!(values.is_empty() && trailer.is_empty());
    assert!(split_trailer(&message[2..]).is_err());
}

#[test]
fn a_message_past_the_limit_is_refused_and_the_frame_stays_usable() {
    let frame = Frame::new().unwrap();
    frame.put(1u8).unwrap();
    assert_eq!(frame.skip(MAX_MESSAGE_BYTES), Err(FrameError::TooLarge));
    assert_eq!(frame.skip(usize::MAX), Err(FrameError::TooLarge));
    assert_eq!((frame.put(2u8), frame.top()), (Ok(()), 2));
}

#[test]
fn trimming_gives_back_a_large_frame() {
    let frame = Frame::new().unwrap();
    let small = frame.memory().1;
    frame.skip(8 << 20).unwrap();
    frame.trim();
    assert_eq!(frame.memory().1, small);
}

fn frame_with(bytes: &[u8]) -> Frame {
    let frame = Frame::new().unwrap();
    frame.put_bytes(bytes).unwrap();
    frame
}

#[test]
fn nothing_overwrites_or_frees_an_open_message() {
    let frame = frame_with(b"open");
    let message = frame.receive(0, 4).unwrap();
    frame.skip(8 << 20).unwrap();
    frame.rewind(0);
    frame.trim();
    assert_eq!(frame.set_top(3), Err(FrameError::Malformed));
    assert!(frame.receive(2, 6).is_err());
    assert_eq!(frame.top(), 4);
    frame.put_bytes(b"more").unwrap();
    assert_eq!(&*message, b"open");

    drop(message);
    frame.rewind(0);
    assert_eq!(frame.top(), 0);
}

#[test]
fn a_message_stays_open_when_the_one_below_is_closed_first() {
    let frame = frame_with(b"lowhigh");
    let (low, high) = (frame.receive(0, 3).unwrap(), frame.receive(3, 7).unwrap());
    drop(low);
    frame.rewind(0);
    frame.put_bytes(b"1234567").unwrap();
    assert_eq!(&*high, b"high");
}

#[test]
fn a_patch_must_lie_between_the_open_messages_and_the_top() {
    let frame = frame_with(b"open");
    let _message = frame.receive(0, 4).unwrap();
    frame.put(0_u16).unwrap();
    let is_taken = |offset| catch_unwind(AssertUnwindSafe(|| frame.patch(offset, 7_u16))).is_ok();
    assert_eq!(
        [3, 4, 5, usize::MAX].map(is_taken),
        [false, true, false, false]
    );
    assert_eq!(*frame.receive(4, 6).unwrap(), 7_u16.to_ne_bytes());
}

#[test]
fn a_scope_drops_what_was_written_in_it_and_the_outermost_trims() {
    let frame = Frame::new().unwrap();
    let (outer, small) = (frame.scope(), frame.memory().1);
    frame.put(1_u8).unwrap();
    let inner = frame.scope();
    frame.skip(8 << 20).unwrap();
    drop(inner);
    assert!(frame.top() == 1 && frame.memory().1 > small);
    drop(outer);
    assert_eq!((frame.top(), frame.memory().1), (0, small));
}

#[test]
fn bytes_that_are_being_filled_have_no_other_user() {
    let frame = Frame::new().unwrap();
    let write = |bytes: &mut [u8]| {
        assert!(frame.receive(0, 2).is_err() && frame.skip(1 << 20).is_err());
        frame.trim();
        bytes.copy_from_slice(b"ab");
    };
    frame.fill(2, write).unwrap();
    frame.skip(1 << 20).unwrap();
    assert_eq!(&*frame.receive(0, 2).unwrap(), b"ab");
}

struct Counting(AtomicUsize);

// SAFETY: each block is the global allocator's.
unsafe impl Allocator for Counting {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        self.0.fetch_add(layout.size(), Relaxed);
        Global.allocate(layout)
    }

    unsafe fn deallocate(&self, block: NonNull<u8>, layout: Layout) {
        self.0.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promise.
        unsafe { Global.deallocate(block, layout) }
    }
}

#[test]
fn a_block_goes_back_to_the_allocator_that_gave_it() {
    static SOURCE: Counting = Counting(AtomicUsize::new(0));
    let frame = Frame::new().unwrap();
    frame.put_bytes(b"ab").unwrap();
    frame.reserve_from(&SOURCE, 3 << 20).unwrap();
    frame.skip(8 << 20).unwrap();
    assert_eq!(&*frame.receive(0, 2).unwrap(), b"ab");
    assert_eq!(SOURCE.0.load(Relaxed), 4 << 20);
    frame.trim();
    assert_eq!(SOURCE.0.load(Relaxed), 0);
}
