//! Vector instructions, chosen at run time so that a default build runs on any processor.
//!
//! Each function here gives exactly the result of the plain code that it stands in for.

/// Runs `work`, compiled for AVX2 and the bit-counting instructions where the processor has them.
///
/// Only what is inlined into `work` gains, so mark the closure `#[inline(always)]`. The code is
/// compiled twice; keep this for the few functions that lead a profile.
#[inline(always)]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if avx2::is_available() {
        // SAFETY: the processor has the features that the function is compiled for.
        return unsafe { avx2::run(work) };
    }
    work()
}

/// Grows `set` to all of `open` that is connected to it, in rows of `stride` cells. Returns `false`,
/// having done nothing, where vectors cannot do it.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn flood<const N: usize>(set: &mut [u64; N], open: &[u64; N], stride: usize) -> bool {
    #[cfg(target_arch = "x86_64")]
    if matches!(N, 4 | 8 | 16 | 32) && stride < 64 && avx2::is_available() {
        let is_within =
            |words: usize| N <= words || open[words..].iter().fold(0, |a, b| a | b) == 0;
        // SAFETY: the processor has the features that the functions are compiled for.
        unsafe {
            match N {
                4 => avx2::flood::<1>(set, open, stride),
                8 => avx2::flood::<2>(set, open, stride),
                _ if is_within(12) => avx2::flood::<3>(set, open, stride),
                _ if is_within(16) => avx2::flood::<4>(set, open, stride),
                _ if is_within(24) => avx2::flood::<6>(set, open, stride),
                _ => avx2::flood::<8>(set, open, stride),
            }
        }
        return true;
    }
    false
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    #[inline(always)]
    pub(super) fn is_available() -> bool {
        static IS_AVAILABLE: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
        });
        *IS_AVAILABLE
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Floods the first `V` vectors of four words. Each round takes one step every way, and then goes
    /// to the right end of each run by the carry of an addition.
    #[target_feature(enable = "avx2")]
    #[inline]
    pub(super) fn flood<const V: usize>(set: &mut [u64], open: &[u64], stride: usize) {
        let (set, open) = (&mut set[..4 * V], &open[..4 * V]);
        let zero = _mm256_setzero_si256();
        let (mut reached, mut free) = ([zero; V], [zero; V]);
        for at in 0..V {
            // SAFETY: both slices hold `V` whole vectors, and the loads need no alignment.
            unsafe {
                reached[at] = _mm256_loadu_si256(set.as_ptr().add(4 * at).cast());
                free[at] = _mm256_loadu_si256(open.as_ptr().add(4 * at).cast());
            }
        }
        let row = _mm256_set1_epi64x(stride as i64);
        let rest = _mm256_set1_epi64x(64 - stride as i64);
        loop {
            let before = reached;
            let mut changed = zero;
            for at in 0..V {
                let words = before[at];
                let lower = if at > 0 { before[at - 1] } else { zero };
                let higher = if at + 1 < V { before[at + 1] } else { zero };
                // The word before and the word after each of the four.
                let previous =
                    _mm256_alignr_epi8::<8>(words, _mm256_permute2x128_si256::<0x21>(lower, words));
                let next = _mm256_alignr_epi8::<8>(
                    _mm256_permute2x128_si256::<0x21>(words, higher),
                    words,
                );
                let within = _mm256_or_si256(
                    _mm256_or_si256(_mm256_sllv_epi64(words, row), _mm256_srlv_epi64(words, row)),
                    _mm256_or_si256(words, _mm256_srli_epi64::<1>(words)),
                );
                let across = _mm256_or_si256(
                    _mm256_or_si256(
                        _mm256_srlv_epi64(previous, rest),
                        _mm256_srli_epi64::<63>(previous),
                    ),
                    _mm256_or_si256(_mm256_sllv_epi64(next, rest), _mm256_slli_epi64::<63>(next)),
                );
                let grown = _mm256_and_si256(_mm256_or_si256(within, across), free[at]);
                let runs = _mm256_andnot_si256(_mm256_add_epi64(free[at], grown), free[at]);
                reached[at] = _mm256_or_si256(grown, runs);
                changed = _mm256_or_si256(changed, _mm256_xor_si256(reached[at], words));
            }
            if _mm256_testz_si256(changed, changed) != 0 {
                break;
            }
        }
        for (at, words) in reached.into_iter().enumerate() {
            // SAFETY: as for the loads.
            unsafe { _mm256_storeu_si256(set.as_mut_ptr().add(4 * at).cast(), words) };
        }
    }
}
