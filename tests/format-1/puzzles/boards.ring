; A comment
title: Path
S.o
0x.
E..

title: Cycle
kind: cycle
....
.##.
....

title: Address
https://puzz.link/p?simpleloop/3/3/10
