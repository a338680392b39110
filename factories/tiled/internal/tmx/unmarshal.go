package tmx

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The types in this file are written one way in XML and another in JSON.
type (
	// rawBool is written as true or 1 in an attribute or in JSON. As an XML element, it is true by being present.
	rawBool       bool
	rawPoints     []rawPoint
	rawTiles      []rawTile
	rawProperties []rawProperty
)

func (f *rawBool) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return d.Skip()
}

func (f *rawBool) UnmarshalJSON(text []byte) error {
	b, err := strconv.ParseBool(string(text))
	if *f = rawBool(b); err != nil && string(text) != "null" {
		return errorInValue(text, fmt.Errorf("want true or false, got %.40s", text))
	}
	return nil
}

func (p *rawPoints) UnmarshalXML(d *xml.Decoder, e xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &e); err != nil {
		return err
	}
	*p = rawPoints{}
	for pair := range strings.FieldsSeq(element.Points) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(first, 32)
		y, errY := strconv.ParseFloat(second, 32)
		if errX != nil || errY != nil {
			return fmt.Errorf("want a point such as 8,16, got %.40q", pair)
		}
		*p = append(*p, rawPoint{float32(x), float32(y)})
	}
	return nil
}

func (i *rawImage) UnmarshalJSON(text []byte) error {
	return errorInValue(text, json.Unmarshal(text, &i.Source))
}

// UnmarshalJSON keeps a list of numbers as text, which is then read as CSV is.
func (d *rawData) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		d.Encoding, d.Text = "csv", bytes.Clone(text[1:len(text)-1])
		if i := bytes.IndexByte(text, '"'); i >= 0 {
			d.quoted = text[i:]
		}
		return nil
	}
	var encoded string
	err := json.Unmarshal(text, &encoded)
	d.Encoding, d.Text = "base64", []byte(encoded)
	return errorInValue(text, err)
}

// UnmarshalJSON also takes the object, with IDs as keys, that Tiled wrote before 1.2.
func (t *rawTiles) UnmarshalJSON(text []byte) error {
	if text[0] != '{' {
		return errorInValue(text, json.Unmarshal(text, (*[]rawTile)(t)))
	}
	var byID map[uint32]rawTile
	err := json.Unmarshal(text, &byID)
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		tile := byID[id]
		tile.ID = id
		*t = append(*t, tile)
	}
	return errorInValue(text, err)
}

// UnmarshalJSON takes a list of properties, or the object that Tiled wrote before 1.2.
func (p *rawProperties) UnmarshalJSON(text []byte) error {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	var value any
	if err := d.Decode(&value); err != nil {
		return err
	}
	all := propertyOf(value)
	if all.Value != "" {
		return errorInValue(text, errors.New("want a list of properties"))
	}
	*p = append(all.Members, all.Items...) //nolint:gocritic // one of the two is empty
	return nil
}

// propertyOf converts a JSON value, and infers its type, since JSON gives none for the members of a class.
func propertyOf(value any) (p rawProperty) {
	switch v := value.(type) {
	case string:
		p.Value = v
	case bool:
		p.Type, p.Value = "bool", strconv.FormatBool(v)
	case json.Number:
		if p.Type, p.Value = "int", v.String(); strings.ContainsAny(p.Value, ".eE") {
			p.Type = "float"
		}
	case map[string]any:
		p.Type = "class"
		for _, name := range slices.Sorted(maps.Keys(v)) {
			member := propertyOf(v[name])
			member.Name = name
			p.Members = append(p.Members, member)
		}
	case []any:
		p.Type = "list"
		for _, item := range v {
			p.Items = append(p.Items, itemOf(item))
		}
	}
	return p
}

// itemOf converts an item of a JSON list: either a bare value, or an object with a value and an optional name and type.
func itemOf(value any) rawProperty {
	fields, isObject := value.(map[string]any)
	if !isObject {
		return propertyOf(value)
	}
	p := propertyOf(fields["value"])
	p.Name, _ = fields["name"].(string)
	if stated, ok := fields["type"].(string); ok {
		p.Type = stated
	}
	return p
}
