package save

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"syscall/js"

	"github.com/diorama/diorama/internal/codec/binary"
)

// storageKey is a shelf in a browser's localStorage, which holds text and replaces an item whole or not at all.
type storageKey string

func userShelf(gameName, name string) shelf { return storageKey(gameName + "/" + name + ".save") }

func (k storageKey) String() string { return "localStorage " + string(k) }

func (k storageKey) open() (io.ReadCloser, error) {
	item, err := storage("getItem", string(k))
	if err != nil {
		return nil, err
	}
	if item.IsNull() {
		return nil, fs.ErrNotExist
	}
	file, err := base64.StdEncoding.DecodeString(item.String())
	if err != nil {
		return nil, binary.Corrupt("it is not base64")
	}
	return io.NopCloser(bytes.NewReader(file)), nil
}

func (k storageKey) write(file []byte) error {
	_, err := storage("setItem", string(k), base64.StdEncoding.EncodeToString(file))
	return err
}

// storage calls a method of localStorage. A browser throws when that is full, and when it is forbidden
// even on reading the property, which only a call lets Go recover from.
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
