package mappage

import "encoding/json"

// internTable stores one item for each key, to be referenced by index. It is encoded as a JSON array of the items.
type internTable[Key comparable, Item any] struct {
	items   []Item
	indexes map[Key]int
}

// intern returns the index of the item for key, and calls newItem if there is none yet.
func (t *internTable[Key, Item]) intern(key Key, newItem func() Item) int {
	index, found := t.indexes[key]
	if !found {
		if t.indexes == nil {
			t.indexes = map[Key]int{}
		}
		index = len(t.items)
		t.indexes[key], t.items = index, append(t.items, newItem())
	}
	return index
}

// MarshalJSON implements json.Marshaler.
func (t *internTable[Key, Item]) MarshalJSON() ([]byte, error) {
	return json.Marshal(append([]Item{}, t.items...))
}

// indexRange is a half-open range of indexes.
type indexRange [2]int

func compressToRanges(indexes []int) []indexRange {
	ranges := []indexRange{}
	for _, index := range indexes {
		if last := len(ranges) - 1; last >= 0 && ranges[last][1] == index {
			ranges[last][1]++
		} else {
			ranges = append(ranges, indexRange{index, index + 1})
		}
	}
	return ranges
}
