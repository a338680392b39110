package tmx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The raw types are what files hold, in either format, before a reader converts them to the model (model.go).
// JSON keys match the fields' names. Attributes and elements that are not listed are ignored.

type rawMap struct {
	XMLName         xml.Name      `json:"-"`
	Type            string        `xml:"-"`
	Class           string        `xml:"class,attr"`
	Orientation     string        `xml:"orientation,attr"`
	RenderOrder     string        `xml:"renderorder,attr"`
	Width           int           `xml:"width,attr"`
	Height          int           `xml:"height,attr"`
	TileWidth       int           `xml:"tilewidth,attr"`
	TileHeight      int           `xml:"tileheight,attr"`
	HexSideLength   int           `xml:"hexsidelength,attr"`
	StaggerAxis     string        `xml:"staggeraxis,attr"`
	StaggerIndex    string        `xml:"staggerindex,attr"`
	ParallaxOriginX float32       `xml:"parallaxoriginx,attr"`
	ParallaxOriginY float32       `xml:"parallaxoriginy,attr"`
	BackgroundColor string        `xml:"backgroundcolor,attr"`
	Infinite        rawBool       `xml:"infinite,attr"`
	Properties      rawProperties `xml:"properties>property"`
	Tilesets        []rawTileset  `xml:"tileset"`
	Layers          []rawLayer    `xml:",any"`
}

type rawTemplate struct {
	XMLName xml.Name    `json:"-"`
	Type    string      `xml:"-"`
	Tileset *rawTileset `xml:"tileset"`
	Object  *rawObject  `xml:"object"`
}

type rawTileset struct {
	XMLName          xml.Name `json:"-"`
	Type             string   `xml:"-"`
	FirstGID         uint32   `xml:"firstgid,attr"`
	Source           string   `xml:"source,attr"`
	Name             string   `xml:"name,attr"`
	TileWidth        int      `xml:"tilewidth,attr"`
	TileHeight       int      `xml:"tileheight,attr"`
	Spacing          int      `xml:"spacing,attr"`
	Margin           int      `xml:"margin,attr"`
	ObjectAlignment  string   `xml:"objectalignment,attr"`
	TileRenderSize   string   `xml:"tilerendersize,attr"`
	FillMode         string   `xml:"fillmode,attr"`
	Image            rawImage `xml:"image"`
	TransparentColor string   `xml:"-"`
	TileOffset       rawPoint `xml:"tileoffset"`
	Grid             struct {
		Orientation string `xml:"orientation,attr"`
		Width       int    `xml:"width,attr"`
		Height      int    `xml:"height,attr"`
	} `xml:"grid"`
	Tiles          rawTiles                 `xml:"tile"`
	TileProperties map[uint32]rawProperties `xml:"-"` // before Tiled 1.2
}

type rawTile struct {
	ID          uint32        `xml:"id,attr"`
	Type        string        `xml:"type,attr"`
	Class       string        `xml:"class,attr"`
	X           int           `xml:"x,attr"`
	Y           int           `xml:"y,attr"`
	Width       int           `xml:"width,attr"`
	Height      int           `xml:"height,attr"`
	Image       rawImage      `xml:"image"`
	ObjectGroup *rawLayer     `xml:"objectgroup"`
	Properties  rawProperties `xml:"properties>property"`
	Animation   []struct {
		TileID   uint32 `xml:"tileid,attr"`
		Duration uint32 `xml:"duration,attr"`
	} `xml:"animation>frame"`
}

type rawImage struct {
	Source   string  `xml:"source,attr"`
	Trans    string  `xml:"trans,attr"`
	Embedded rawBool `xml:"data"`
}

type rawLayer struct {
	XMLName xml.Name `json:"-"`
	Type    string   `xml:"-"`
	rawArea
	Name             string        `xml:"name,attr"`
	Class            string        `xml:"class,attr"`
	Opacity          *float32      `xml:"opacity,attr"`
	Visible          *rawBool      `xml:"visible,attr"`
	TintColor        string        `xml:"tintcolor,attr"`
	OffsetX          float32       `xml:"offsetx,attr"`
	OffsetY          float32       `xml:"offsety,attr"`
	ParallaxX        *float32      `xml:"parallaxx,attr"`
	ParallaxY        *float32      `xml:"parallaxy,attr"`
	Mode             string        `xml:"mode,attr"`
	DrawOrder        string        `xml:"draworder,attr"`
	RepeatX          rawBool       `xml:"repeatx,attr"`
	RepeatY          rawBool       `xml:"repeaty,attr"`
	Properties       rawProperties `xml:"properties>property"`
	Data             *rawData      `xml:"data"`
	Compression      string        `xml:"-"`
	Chunks           []rawChunk    `xml:"-"`
	Image            rawImage      `xml:"image"`
	TransparentColor string        `xml:"-"`
	Objects          []rawObject   `xml:"object"`
	Layers           []rawLayer    `xml:",any"`
}

// rawArea is in cells. Old files give image layers a position in pixels here, which may have a fraction.
type rawArea struct {
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Width  int     `xml:"width,attr"`
	Height int     `xml:"height,attr"`
}

type rawData struct {
	rawCells
	Encoding    string     `xml:"encoding,attr"`
	Compression string     `xml:"compression,attr"`
	Chunks      []rawChunk `xml:"chunk"`
	// quoted is the file's text from the first cell that JSON gives in quotes, or nil. quotedCell reports it after decoding.
	// An error from UnmarshalJSON would hide any type error earlier in the file, which encoding/json holds back until the end.
	quoted []byte
}

type rawChunk struct {
	rawArea
	rawCells
	Data *rawData `xml:"-"`
}

type rawCells struct {
	Text  []byte `xml:",chardata" json:"-"`
	Tiles []struct {
		GID uint32 `xml:"gid,attr"`
	} `xml:"tile" json:"-"`
}

type rawObject struct {
	ID         int           `xml:"id,attr"`
	Name       string        `xml:"name,attr"`
	Type       string        `xml:"type,attr"`
	Class      string        `xml:"class,attr"`
	Template   string        `xml:"template,attr"`
	X          float32       `xml:"x,attr"`
	Y          float32       `xml:"y,attr"`
	Width      float32       `xml:"width,attr"`
	Height     float32       `xml:"height,attr"`
	GID        uint32        `xml:"gid,attr"`
	Rotation   *float32      `xml:"rotation,attr"`
	Opacity    *float32      `xml:"opacity,attr"`
	Visible    *rawBool      `xml:"visible,attr"`
	Ellipse    rawBool       `xml:"ellipse"`
	Capsule    rawBool       `xml:"capsule"`
	Point      rawBool       `xml:"point"`
	Polygon    rawPoints     `xml:"polygon"`
	Polyline   rawPoints     `xml:"polyline"`
	Text       *rawText      `xml:"text"`
	Properties rawProperties `xml:"properties>property"`
}

type rawPoint struct {
	X float32 `xml:"x,attr"`
	Y float32 `xml:"y,attr"`
}

type rawText struct {
	Text      string  `xml:",chardata"`
	PixelSize uint16  `xml:"pixelsize,attr"`
	Wrap      rawBool `xml:"wrap,attr"`
	Color     string  `xml:"color,attr"`
	HAlign    string  `xml:"halign,attr"`
	VAlign    string  `xml:"valign,attr"`
}

type rawProperty struct {
	Name    string        `xml:"name,attr"`
	Type    string        `xml:"type,attr"`
	Value   string        `xml:"value,attr"`
	Lines   string        `xml:",chardata"`
	Members rawProperties `xml:"properties>property"`
	Items   rawProperties `xml:"item"`
}

// typeName says what a document or a layer is: its element's name in XML, and its "type" in JSON.

func (r *rawMap) typeName() string      { return cmp.Or(r.XMLName.Local, r.Type) }
func (r *rawTemplate) typeName() string { return cmp.Or(r.XMLName.Local, r.Type) }
func (r *rawTileset) typeName() string  { return cmp.Or(r.XMLName.Local, r.Type) }
func (r *rawLayer) typeName() string    { return cmp.Or(r.XMLName.Local, r.Type) }

// These types are written one way in XML and another in JSON.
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

// UnmarshalJSON keeps a list of numbers as text, to be parsed later as CSV. A string is base64.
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
	for id, tile := range byID { // in any order, since readTileset sorts the tiles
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
