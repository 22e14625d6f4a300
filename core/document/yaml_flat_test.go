package document

import (
	"reflect"
	"testing"

	"ccfg/core/source"
)

func TestFlatYAMLAcceptsOnlySimpleLines(t *testing.T) {
	for text, flat := range map[string]bool{
		"a: b\r\nc-d: 1.50\n": true, `a: "b: c" `: false, "a: \"b: #c\"\n": true, "a: é": false, "a: b — c?": true,
		"a: b\n  c": false, "a: b #c": false, "a: b: c": false, "a: [b]": false, "a: <b> [c]": true, "a:\n": false,
		"": false,
	} {
		if got, _ := parseFlatYAML(source.NewFile("/a", []byte(text)).FullSpan()); (got != nil) != flat {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}

func FuzzFlatYAMLAgreesWithTheParser(f *testing.F) {
	for _, seed := range []string{
		"name: a\ndescription: Use it, [when] asked?\n", "a: \"b: c\"\r\nb: true\r\na: 0x1F", "a: b — c!\nb: Null",
		"a: 1.50", "a: <b> [c]\nb: <<", "a: <b>: c", "a: 'it''s'", "a: b\nc: d: e\nf: g", `a: "b\\n \"c\"\n"`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, rawText string) {
		text := source.NewFile("/a", []byte(rawText)).FullSpan()
		if fast, syntaxErr := parseFlatYAML(text); fast != nil || syntaxErr != nil {
			if slow, err := parseFullYAML(text); !reflect.DeepEqual(syntaxErr, err) || !reflect.DeepEqual(fast, slow) {
				t.Errorf("%q gives %+v, but the parser %+v, %v", rawText, fast, slow, err)
			}
		}
	})
}
