// Holds keys that format 1 hashed by their place in the heap.
set grid to lexicon("name", "grid").
set marks to uniqueset(timestamp(5), timespan(5), "a").
for i in range(12) grid:add(v(i, 0, 0), i).
set kept to v(0, 1, 0).
grid:add(kept, "kept").
grid:remove(grid:keys[3]).
wait 1.
print grid[kept] + " " + grid[v(11, 0, 0)] + " " + grid:haskey(v(2, 0, 0)) + " " + grid:name.
grid:add(v(2, 0, 0), "again").
print grid:values:join(",").
print marks:contains(timestamp(5)) + " " + marks:remove(timespan(5)) + " " + marks:length.
