use hashwood_core::{Address, Counter, Reservation, Result, Scratch, ScratchSize};

/// Lends exactly as much scratch as `size`, full of junk.
pub fn with_scratch<R>(size: ScratchSize, batch: usize, work: impl FnOnce(Scratch) -> R) -> R {
    let (mut bytes, mut addresses) = (vec![0xee; size.bytes], vec![Address::ZERO; size.addresses]);
    work(Scratch::new(batch, &mut bytes, &mut addresses))
}

#[allow(dead_code, reason = "not every scheme counts")]
pub fn at(index: u64) -> Reservation {
    struct At(u64);
    impl Counter for At {
        fn advance(&mut self) -> Result<u64> {
            Ok(self.0)
        }
    }
    Reservation::take(&mut At(index)).unwrap()
}
