package sufficiency

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"

	"github.com/ctx/ctx/api"
	"github.com/ctx/ctx/internal/project"
	"github.com/ctx/ctx/internal/store"
)

// A Calibration is the line that best predicted measured recall from expected recall in one repository.
type Calibration struct {
	Intercept    float64 `json:"intercept"`
	Slope        float64 `json:"slope"`
	Cases        int     `json:"cases"`
	HeldOutError float64 `json:"held_out_error"`
}

func (c *Calibration) apply(expected float64) *api.CalibratedRecall {
	return &api.CalibratedRecall{Recall: round(min(max(c.Intercept+c.Slope*expected, 0), 1)), Cases: c.Cases, HeldOutError: round(c.HeldOutError)}
}

const (
	calibrationFile    = "calibration.json"
	calibrationVersion = 1
)

type calibrationRecord struct {
	Version int `json:"version"`
	Calibration
}

// Save makes later reports in this repository use c.
func (c Calibration) Save(p *project.Project) error {
	data, err := json.MarshalIndent(calibrationRecord{calibrationVersion, c}, "", "  ")
	if err != nil {
		return err
	}
	if err := p.Store.Prepare(); err != nil {
		return err
	}
	return store.WriteFile(p.Store.Path(calibrationFile), append(data, '\n'))
}

// LoadCalibration returns the saved calibration, or nil. It warns of one that cannot be used.
func LoadCalibration(p *project.Project) *Calibration {
	name := p.Store.Path(calibrationFile)
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		p.Warn("a saved calibration, if there is one, is ignored: " + p.Store.Explain(err).Error())
		return nil
	}
	var record calibrationRecord
	if json.Unmarshal(data, &record) != nil || record.Version != calibrationVersion || record.Cases <= 0 {
		p.Warn(name + " is no calibration that this ctx can read, and is ignored. Save a new one with `ctx verify --from-history 100 --calibrate --save-calibration`.")
		return nil
	}
	return &record.Calibration
}
