//! One thread's talk with its Java thread: requests and answers in, replies and questions out.

#![expect(
    unsafe_code,
    reason = "the JVM gives back the addresses that it was told"
)]

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, ptr};

use jynx_jvm::UpcallError;
use jynx_lanes::{Header, Lane, PAYLOAD_BYTES, Step};
use jynx_os::fork;
use jynx_os::shared::Offer;
use jynx_python::locals::Locals;
use jynx_python::thread::{self, Answer};
use jynx_typemap::FrameError;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::doorman::{Post, posts};
use super::protocol::{Notice, Packet};
use super::{arrays, notices};
use crate::context::Context;
use crate::java::Host;
use crate::server::{Operations, word_for};
use crate::wire::{Opening, QUESTION, SPARE_QUESTION};

type KeptLocals = FxHashMap<u64, Box<Locals>>;

/// What virtual threads have in Python between their calls, by the number that Java keeps.
static LOCALS: Mutex<KeptLocals> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The contexts for greenlets, numbered from 1. They are never closed.
static SPARES: boxcar::Vec<Arc<Context>> = boxcar::Vec::new();

thread_local! {
    static LINE: Cell<*const Line> = const { Cell::new(ptr::null()) };
}

pub struct Line {
    number: u32,
    lane: RefCell<Lane>,
    context: Arc<Context>,
    /// Until Java's first packet shows that it has the lane.
    offer: Cell<Option<Offer>>,
    /// Why a part of the message that is arriving found no room.
    failure: Cell<Option<FrameError>>,
}

fn kept_locals() -> MutexGuard<'static, KeptLocals> {
    LOCALS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn orphan_locals(host: &Host, number: u64) {
    if let Some(locals) = kept_locals().remove(&number) {
        host.runtime.orphans.add(*locals);
        notices::send(Notice::Orphans, 0, [0; 2], "");
    }
}

/// Serves a Java thread on this one, until that ends.
pub fn serve_here(host: &'static Host, number: u32, is_virtual: bool) -> io::Result<()> {
    let line = Line::open(host, number, is_virtual, false)?;
    let mut moves = 0;
    while let Some(request) = line.serve_until(Packet::Request) {
        line.run(&request, true);
        if line.context.frame.moves() != moves {
            line.lane.borrow_mut().stop(|step| line.wait(step));
            line.context.frame.trim();
            moves = line.context.frame.moves();
        }
    }
    Ok(())
}

/// What a JNI upcall is in one process.
pub fn ask_jvm(host: &'static Host, word: u64) -> Answer {
    /// Java starts a thread for each lane that has an odd number.
    static NEXT_NUMBER: AtomicU32 = AtomicU32::new(1);
    let address = |context: &Arc<Context>| Arc::as_ptr(context).expose_provenance() as i64;
    let no_lane = |_| UpcallError::CannotAttach as u64;
    // SAFETY: a line lasts until its thread ends, and `Line::close` clears the pointer.
    let line = match unsafe { LINE.get().as_ref() } {
        Some(line) => line,
        None => {
            let number = NEXT_NUMBER.fetch_add(2, Ordering::Relaxed);
            Line::open(host, number, false, true).map_err(no_lane)?
        }
    };
    if word == Opening::Own as u64 {
        Ok(address(&line.context))
    } else if word == Opening::Spare as u64 {
        let context = Context::new(host, false).map_err(|_| UpcallError::Threw as u64)?;
        let place = SPARES.push(Arc::new(context));
        SPARES[place].shared.spare.set(place as i64 + 1);
        Ok(address(&SPARES[place]))
    } else {
        line.ask(word)
    }
}

impl Line {
    /// Gives this thread a line until it ends, and offers the lane to Java.
    fn open<'thread>(
        host: &'static Host,
        number: u32,
        is_virtual: bool,
        is_pythons: bool,
    ) -> io::Result<&'thread Self> {
        if jynx_os::thread::is_ending() {
            return Err(io::Error::other("the thread is ending"));
        }
        let context = Arc::new(Context::new(host, is_virtual).map_err(io::Error::other)?);
        let (lane, offer) = Lane::create()?;
        let (name, ident) = (offer.name(), thread::ident());
        let post = Post {
            thread: std::thread::current(),
            ident,
            context: context.clone(),
            memory: lane.memory().clone(),
        };
        let line = Box::into_raw(Box::new(Self {
            number,
            lane: RefCell::new(lane),
            context,
            offer: Cell::new(Some(offer)),
            failure: Cell::new(None),
        }));
        LINE.set(line);
        posts().insert(number, post);
        notices::send(Notice::Offer, number, [name, ident], "");
        // SAFETY: the box stays in place until the thread ends, when nothing uses it any more.
        unsafe {
            jynx_os::thread::at_end(move || Box::from_raw(line).close(is_pythons));
            Ok(&*line)
        }
    }

    fn close(&self, tells_java: bool) {
        LINE.set(ptr::null());
        if fork::is_child() {
            return;
        }
        if tells_java {
            self.send(Packet::End, [0; 4]);
            self.lane.borrow_mut().stop(|step| self.wait(step));
        }
        posts().remove(&self.number);
        if !self.context.host.runtime.orphans.is_empty() {
            notices::send(Notice::Orphans, 0, [0; 2], "");
        }
    }

    fn wait(&self, step: Step) {
        match step {
            Step::Ring => notices::send(Notice::Ring, self.number, [0; 2], ""),
            _ => std::thread::park(),
        }
    }

    #[inline]
    fn context_of(&self, spare: u32) -> &Context {
        match spare {
            0 => &self.context,
            _ => &SPARES[spare as usize - 1],
        }
    }

    pub fn send(&self, kind: Packet, words: [i64; 4]) {
        self.send_bytes(
            kind,
            Header {
                words,
                ..Header::default()
            },
            &[],
        );
    }

    /// Sends what is to lie at the header's place in Java's frame.
    #[inline]
    pub fn send_bytes(&self, kind: Packet, header: Header, bytes: &[u8]) {
        // SAFETY: they are a slice's.
        unsafe { self.send_memory(kind, header, bytes.as_ptr(), bytes.len()) }
    }

    /// # Safety
    /// There must be so many bytes at that address.
    #[inline]
    unsafe fn send_memory(&self, kind: Packet, mut header: Header, first: *const u8, bytes: usize) {
        let (mut lane, start, mut done) = (self.lane.borrow_mut(), header.place, 0);
        header.end = (start as usize + bytes) as u32;
        loop {
            let length = PAYLOAD_BYTES.min(bytes - done);
            let is_last = done + length == bytes;
            header.kind = if is_last { kind } else { Packet::Part } as u32;
            (header.place, header.length) = (start + done as u64, length as u32);
            // SAFETY: the part lies within the caller's bytes.
            unsafe { lane.send(&header, first.wrapping_add(done), |step| self.wait(step)) };
            if is_last {
                return;
            }
            done += length;
        }
    }

    /// Sends a message that the core has written at `start..end` of a frame.
    #[inline]
    fn send_message(&self, kind: Packet, spare: u32, [start, end]: [usize; 2], words: [i64; 4]) {
        let header = Header {
            spare,
            place: start as u64,
            words,
            ..Header::default()
        };
        let (base, capacity) = self.context_of(spare).frame.memory();
        assert!(start <= end && end <= capacity);
        // SAFETY: the bytes are inside the frame.
        unsafe { self.send_memory(kind, header, base.as_ptr().add(start), end - start) };
    }

    /// Does what Java asks, until it sends a packet of that kind. None if its thread has ended.
    #[inline]
    pub fn serve_until(&self, wanted: Packet) -> Option<Header> {
        loop {
            let (kind, header) = self.receive();
            let [first, second, third, _] = header.words;
            match kind {
                _ if kind == wanted => return Some(header),
                Packet::Request => self.run(&header, false),
                Packet::Peek => {
                    let place = third as u64;
                    let reply = Header {
                        spare: header.spare,
                        place,
                        ..Header::default()
                    };
                    let memory = ptr::with_exposed_provenance(first as usize);
                    // SAFETY: Java asks for part of a buffer that it has a handle to.
                    unsafe { self.send_memory(Packet::Reply, reply, memory, second as usize) };
                }
                Packet::Job => {
                    // SAFETY: Java gives back the job of the question that this thread is asking.
                    let job = unsafe { &*ptr::with_exposed_provenance(first as usize) };
                    arrays::run(self, job, &header);
                }
                Packet::End => return None,
                _ => {}
            }
        }
    }

    /// Takes a packet, and puts its payload in its place.
    #[inline]
    fn receive(&self) -> (Packet, Header) {
        let mut lane = self.lane.borrow_mut();
        let (header, payload) = lane.receive(|step| self.wait(step));
        drop(self.offer.take());
        let kind = Packet::numbered(header.kind as u8).unwrap_or(Packet::End);
        let place = header.place as usize;
        if kind == Packet::Poke {
            let target: *mut u8 = ptr::with_exposed_provenance_mut(place);
            // SAFETY: Java fills memory that the core has given it for that, and keeps it alive.
            unsafe { target.copy_from_nonoverlapping(payload.as_ptr(), payload.len()) };
        } else if !payload.is_empty() && self.failure.get().is_none() {
            let frame = &self.context_of(header.spare).frame;
            (self.failure).set(frame.place(place, payload, header.end as usize).err());
        }
        (kind, header)
    }

    fn run(&self, request: &Header, is_outermost: bool) {
        let context = self.context_of(request.spare);
        let [code, counts, span, locals] = request.words.map(i64::cast_unsigned);
        let brings_locals = is_outermost && context.is_virtual;
        if brings_locals {
            context.shared.locals.set(kept_locals().remove(&locals));
        }
        let outcome = match self.failure.take() {
            Some(failure) => Ok(word_for(context, Err(failure))),
            None => self.call(context, [code, counts, span]),
        };
        let locals = brings_locals
            .then(|| context.shared.locals.take())
            .flatten();
        let locals = locals.map_or(0, |locals| {
            let number = ptr::from_ref(&*locals).addr() as u64;
            kept_locals().insert(number, locals);
            number
        });
        match outcome {
            Ok(word) => {
                let (start, end) = (span as u32 as usize, word as u32 as usize);
                let words = [word.cast_signed(), locals.cast_signed(), 0, 0];
                self.send_message(Packet::Reply, request.spare, [start.min(end), end], words);
            }
            Err(error) => {
                let (place, reason) = (u64::from(span as u32), error.to_string());
                let header = Header { place, ..*request };
                self.send_bytes(Packet::Refusal, header, reason.as_bytes());
            }
        }
    }

    #[inline]
    fn call(&self, context: &Context, words: thread::Words) -> io::Result<u64> {
        // SAFETY: CPython runs with this server, and each question is answered here. Only a call on
        // a spare context, which is never closed, can be abandoned.
        unsafe {
            let mut word = thread::call::<Operations>(context, words)?;
            while matches!(word as i32, QUESTION | SPARE_QUESTION) {
                word = thread::answer(self.ask(word));
            }
            Ok(word)
        }
    }

    fn ask(&self, word: u64) -> Answer {
        let spare = match word as i32 {
            SPARE_QUESTION => (word >> 32) as u32,
            _ => 0,
        };
        let context = self.context_of(spare);
        let [header, target, span] = context.shared.question.get();
        let (start, end) = ((span >> 32) as usize, span as u32 as usize);
        let words = [header, target, span, context.shared.namespace.get()];
        self.send_message(Packet::Question, spare, [start, end], words);

        let answer = self.serve_until(Packet::Answer);
        let [word, threw, first_byte, _] = answer.ok_or(UpcallError::Unloaded as u64)?.words;
        if self.failure.take().is_some() || threw != 0 {
            return Err(UpcallError::Threw as u64);
        }
        context.frame.patch(start, first_byte as u8);
        Ok(word)
    }
}
