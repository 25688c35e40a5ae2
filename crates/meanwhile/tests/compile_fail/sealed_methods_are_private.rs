fn nanos(time: impl meanwhile::Seconds) -> u64 {
    time.nanos()
}

fn main() {
    nanos(1);
}
