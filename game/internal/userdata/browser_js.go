package userdata

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall/js"

	"github.com/diorama/diorama/internal/codec/binary"
)

// browserFile is an item of localStorage. That holds only text, so a binary file is in base64.
// The browser replaces an item atomically, so a write that fails leaves the previous content.
type browserFile struct {
	key    string
	binary bool
}

func locate(gameName, fileName string, binary bool) File {
	return browserFile{gameName + "/" + fileName, binary}
}

func (f browserFile) String() string { return "localStorage " + f.key }

func (f browserFile) Open() (io.ReadCloser, error) {
	item, err := storage("getItem", f.key)
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	if !f.binary {
		return io.NopCloser(strings.NewReader(item.String())), nil
	}
	content, err := base64.StdEncoding.DecodeString(item.String())
	if err != nil {
		return nil, binary.Corrupt("it is not base64")
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

func (f browserFile) Write(content []byte) error {
	encode := func(text []byte) string { return string(text) }
	if f.binary {
		encode = base64.StdEncoding.EncodeToString
	}
	_, err := storage("setItem", f.key, encode(content))
	return err
}

// Lock does nothing in a browser, where localStorage has no locks.
func Lock(File) (unlock func(), err error) { return func() {}, nil }

// storage calls a method of localStorage, and returns a JavaScript exception as an error. A browser throws when
// the storage is full. Where storage is forbidden, even reading the property throws, and syscall/js can recover
// only from an exception in a call, so the property is read through Reflect.get.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	store := js.Global().Get("Reflect").Call("get", js.Global(), "localStorage")
	if !store.Truthy() {
		return result, errors.New("there is no localStorage")
	}
	return store.Call(method, args...), nil
}
