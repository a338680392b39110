package tmx

import (
	"cmp"
	"encoding/xml"
)

// The types in this file are what files hold, in either format. JSON keys match the
// fields' names. Attributes and elements that are not listed are ignored.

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
	// quoted is the file's text from the first cell that JSON gives in quotes. Reporting
	// that at once would hide the errors before it, which encoding/json keeps until the end.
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
