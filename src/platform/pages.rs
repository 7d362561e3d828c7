//! Large zeroed arrays, for the hash table and the weights.
//!
//! On Linux they lie on huge pages, which spares random accesses most of their TLB misses. Windows
//! grants such pages only to privileged accounts, and macOS has none to ask for.

#[cfg(target_family = "wasm")]
pub use allocated::Pages;
#[cfg(not(target_family = "wasm"))]
pub use mapped::Pages;

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use std::io;
    use std::marker::PhantomData;
    use std::ops::{Deref, DerefMut};
    use std::ptr::NonNull;

    use bytemuck::Zeroable;
    use memmap2::MmapMut;

    const HUGE_PAGE: usize = 2 << 20;

    pub struct Pages<T> {
        /// Keeps the memory mapped. The memory is reached through `first` alone.
        _mapping: MmapMut,
        first: NonNull<T>,
        length: usize,
        items: PhantomData<T>,
    }

    // SAFETY: this owns its items, as a `Box<[T]>` does.
    unsafe impl<T: Send> Send for Pages<T> {}
    // SAFETY: as above.
    unsafe impl<T: Sync> Sync for Pages<T> {}

    impl<T: Zeroable> Pages<T> {
        pub fn zeroed(length: usize) -> io::Result<Self> {
            const { assert!(align_of::<T>() <= HUGE_PAGE && !std::mem::needs_drop::<T>()) };
            let bytes =
                length.checked_mul(size_of::<T>()).and_then(|n| n.checked_add(2 * HUGE_PAGE));
            let mut mapping = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
            // If the system refuses the advice, the memory is only slower.
            #[cfg(target_os = "linux")]
            let _ = mapping.advise(memmap2::Advice::HugePage);
            let padding = mapping.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            let first = NonNull::from(&mut mapping[padding..]).cast();
            Ok(Self { _mapping: mapping, first, length, items: PhantomData })
        }
    }

    impl<T> Deref for Pages<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            // SAFETY: `zeroed` aligned `first` and left room for `length` items behind it. They began
            // as zeros, which is a valid `T`, and the mapping lives as long as `self`.
            unsafe { NonNull::slice_from_raw_parts(self.first, self.length).as_ref() }
        }
    }

    impl<T> DerefMut for Pages<T> {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [T] {
            // SAFETY: as in `deref`, and `&mut self` makes the access exclusive.
            unsafe { NonNull::slice_from_raw_parts(self.first, self.length).as_mut() }
        }
    }
}

/// A browser cannot map memory, so the array comes from the allocator.
#[cfg(target_family = "wasm")]
mod allocated {
    use std::io;
    use std::ops::{Deref, DerefMut};

    use bytemuck::Zeroable;

    pub struct Pages<T>(Box<[T]>);

    impl<T: Zeroable> Pages<T> {
        pub fn zeroed(length: usize) -> io::Result<Self> {
            let items = bytemuck::try_zeroed_slice_box(length);
            items.map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
        }
    }

    impl<T> Deref for Pages<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            &self.0
        }
    }

    impl<T> DerefMut for Pages<T> {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [T] {
            &mut self.0
        }
    }
}
