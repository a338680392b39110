package room

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/diorama/diorama/game/rollback/internal/room/wire"
)

// Code is the secret that admits a peer to a room. It prints as "[secret]"; only [URL] writes it out.
type Code = wire.Secret

// NewCode returns an unguessable code for a new room.
func NewCode() Code { return wire.NewSecret() }

const codeKey = "room="

// URL returns the one URL that players share: a hub's URL with a room's code in the fragment,
// which is the part that no browser or proxy sends or logs.
func URL(hubURL string, code Code) string {
	separator := "#"
	if strings.Contains(hubURL, "#") {
		separator = "&"
	}
	return hubURL + separator + codeKey + hex.EncodeToString(code[:])
}

// splitURL is the inverse of [URL]. Its error does not quote the URL, which may hold most of a code.
func splitURL(url string) (hubURL string, code Code, err error) {
	url = strings.Trim(strings.TrimSpace(url), `"'<>/`) // as a URL is left by some shells and chat programs
	at := max(strings.LastIndex(url, "#"+codeKey), strings.LastIndex(url, "&"+codeKey))
	if at > 0 {
		if digits, err := hex.DecodeString(url[at+1+len(codeKey):]); err == nil && len(digits) == len(code) {
			return url[:at], Code(digits), nil
		}
	}
	return "", code, fmt.Errorf("%w: the URL must end in %q and the %d hexadecimal digits of a room's code", ErrConfig, codeKey, 2*len(code))
}
