package jsonschema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ccfg/core/check"
	"ccfg/core/document"
	"ccfg/core/sliceutil"
)

// ValidationError describes where and why an answer does not match a schema.
type ValidationError struct {
	// Path is a JSON pointer into the answer.
	Path, Reason string
}

func (e *ValidationError) Error() string {
	if e.Path == "" {
		return "the answer " + e.Reason
	}
	return e.Path + " " + e.Reason
}

func newValidationError(format string, args ...any) *ValidationError {
	return &ValidationError{Reason: fmt.Sprintf(format, args...)}
}

func (e *ValidationError) prependPath(pathSegment string) *ValidationError {
	e.Path = "/" + pathSegment + e.Path
	return e
}

// Validate returns the first *ValidationError in instance, or nil.
// As in Claude Code, no value is coerced and "format" has no effect.
func (s *Schema) Validate(instance *document.Value) error {
	if found := s.newValidator().validateValue(s.Root, instance); found != nil {
		return found
	}
	return nil
}

type validationKey struct{ node, value *document.Value }

// validator caches the result of each reference, so that no schema causes a loop or exponential time.
type validator struct {
	*Schema
	cache map[validationKey]*ValidationError
}

func (s *Schema) newValidator() validator { return validator{s, map[validationKey]*ValidationError{}} }

func (v validator) isValid(schemaNode, value *document.Value) bool {
	return v.validateValue(schemaNode, value) == nil
}

func (v validator) validateValue(schemaNode, value *document.Value) *ValidationError {
	if schemaNode.IsFalse() {
		return newValidationError("is not allowed")
	}
	for member := range schemaNode.EffectiveMembers() {
		found := cmp.Or(v.validateGenericKeyword(schemaNode, value, member),
			v.validateTypeSpecificKeyword(schemaNode, value, member))
		if found != nil {
			return found
		}
	}
	return nil
}

// validateGenericKeyword applies a keyword that constrains values of every type.
func (v validator) validateGenericKeyword(node, value *document.Value, keyword document.Member) *ValidationError {
	rule := keyword.Value
	switch keyword.Key {
	case "type":
		if !matchesDeclaredType(node, value) {
			return newValidationError("is %s, not of type %s", describeValue(value),
				check.FormatList(listDeclaredTypes(node), "or"))
		}
	case "enum":
		return validateEnum(value, rule.List()...)
	case "const":
		return validateEnum(value, rule)
	case "$ref":
		return v.validateValueWithCache(validationKey{v.resolveRef(node), value})
	case "allOf":
		for _, part := range rule.List() {
			if found := v.validateValue(part, value); found != nil {
				return found
			}
		}
	case "anyOf", "oneOf":
		matching := sliceutil.Filter(rule.List(), func(part *document.Value) bool { return v.isValid(part, value) })
		if len(matching) == 0 || len(matching) > 1 && keyword.Key == "oneOf" {
			return newValidationError("matches %d of the schemas in %q", len(matching), keyword.Key)
		}
	case "not":
		if v.isValid(rule, value) {
			return newValidationError(`matches the schema in "not"`)
		}
	case "if":
		if v.isValid(rule, value) {
			return v.validateValue(node.Get("then"), value)
		}
		return v.validateValue(node.Get("else"), value)
	}
	return nil
}

func validateEnum(value *document.Value, allowed ...*document.Value) *ValidationError {
	if slices.Contains(sliceutil.Map(allowed, (*document.Value).CanonicalJSON), value.CanonicalJSON()) {
		return nil
	}
	return newValidationError("is %s, not %s", describeValue(value),
		check.FormatList(sliceutil.Map(allowed, describeValue), "or"))
}

func (v validator) validateValueWithCache(key validationKey) *ValidationError {
	if _, ok := v.cache[key]; !ok {
		v.cache[key] = nil
		v.cache[key] = v.validateValue(key.node, key.value)
	}
	if found := v.cache[key]; found != nil {
		return new(*found)
	}
	return nil
}

func (v validator) validateTypeSpecificKeyword(node, value *document.Value, keyword document.Member) *ValidationError {
	switch value.Kind {
	case document.Number:
		return validateNumber(keyword, value)
	case document.String:
		if keyword.Key == "pattern" && !v.compilePattern(keyword.Value.Str()).matches(value.Text) {
			return newValidationError("does not match %s", describeValue(keyword.Value))
		}
		return validateSize(keyword, "Length", func() int { return utf8.RuneCountInString(value.Text) })
	case document.List:
		return v.validateArray(node, value, keyword)
	case document.Object:
		return v.validateObject(node, value, keyword)
	}
	return nil
}

func validateNumber(keyword document.Member, value *document.Value) *ValidationError {
	n, _ := value.Float()
	limit, _ := keyword.Value.Float()
	if key := keyword.Key; key == "minimum" && n < limit || key == "exclusiveMinimum" && n <= limit ||
		key == "maximum" && n > limit || key == "exclusiveMaximum" && n >= limit ||
		key == "multipleOf" && n/limit != math.Trunc(n/limit) {
		return newValidationError("is %s, which violates %q: %s", value.Text, key, keyword.Value.Text)
	}
	return nil
}

// validateSize applies the "min" and "max" keywords of a measure, such as "Items".
func validateSize(keyword document.Member, keywordSuffix string, computeSize func() int) *ValidationError {
	limit, _ := keyword.Value.Float()
	bound := strings.TrimSuffix(keyword.Key, keywordSuffix)
	if bound == "min" && float64(computeSize()) < limit || bound == "max" && float64(computeSize()) > limit {
		return newValidationError("has size %d, which violates %q: %s", computeSize(), keyword.Key, keyword.Value.Text)
	}
	return nil
}

func (v validator) validateArray(node, array *document.Value, keyword document.Member) *ValidationError {
	items := array.Items
	switch rule := keyword.Value; keyword.Key {
	case "items":
		for i, item := range items {
			itemSchema := rule
			if i < len(rule.Items) {
				itemSchema = rule.Items[i]
			} else if rule.Is(document.List) {
				itemSchema = node.Get("additionalItems")
			}
			if found := v.validateValue(itemSchema, item); found != nil {
				return found.prependPath(strconv.Itoa(i))
			}
		}
	case "contains":
		if !slices.ContainsFunc(items, func(item *document.Value) bool { return v.isValid(rule, item) }) {
			return newValidationError(`has no item that matches "contains"`)
		}
	case "uniqueItems":
		if rule.IsTrue() && len(findDuplicates(items)) > 0 {
			return newValidationError("has a duplicate item")
		}
	}
	return validateSize(keyword, "Items", func() int { return len(items) })
}

func (v validator) validateObject(node, object *document.Value, keyword document.Member) *ValidationError {
	if keyword.Key == "required" {
		return validateRequired(keyword.Value, object)
	}
	size := 0
	for field := range object.EffectiveMembers() {
		size++
		if found := v.validateProperty(node, object, keyword, field); found != nil {
			return found
		}
	}
	return validateSize(keyword, "Properties", func() int { return size })
}

func validateRequired(names, object *document.Value) *ValidationError {
	for _, name := range names.List() {
		if object.Get(name.Text) == nil {
			return newValidationError("is missing %s", describeValue(name))
		}
	}
	return nil
}

func (v validator) validateProperty(schemaNode, object *document.Value, keyword,
	property document.Member) *ValidationError {
	var rules []*document.Value
	value := property.Value
	switch rule := keyword.Value; keyword.Key {
	case "properties":
		rules = append(rules, rule.Get(property.Key))
	case "patternProperties":
		rules = v.findPatternPropertySchemas(schemaNode, property.Key)
	case "additionalProperties":
		if schemaNode.Get("properties", property.Key) == nil &&
			len(v.findPatternPropertySchemas(schemaNode, property.Key)) == 0 {
			rules = append(rules, rule)
		}
	case "propertyNames":
		rules, value = append(rules, rule), &document.Value{Kind: document.String, Text: property.Key}
	case "dependencies":
		if rule.Get(property.Key).Is(document.List) {
			return validateRequired(rule.Get(property.Key), object)
		}
		return v.validateValue(rule.Get(property.Key), object)
	}
	for _, rule := range rules {
		if found := v.validateValue(rule, value); found != nil {
			return found.prependPath(property.Key)
		}
	}
	return nil
}

// findPatternPropertySchemas returns the schemas in node's "patternProperties" that apply to the property propertyName.
func (s *Schema) findPatternPropertySchemas(node *document.Value, propertyName string) (subschemas []*document.Value) {
	for entry := range node.Get("patternProperties").EffectiveMembers() {
		if s.compilePattern(entry.Key).matches(propertyName) {
			subschemas = append(subschemas, entry.Value)
		}
	}
	return subschemas
}
