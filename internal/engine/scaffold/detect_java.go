package scaffold

var gradleManifests = []string{"settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"}

func detectMavenStack(f projectDir) (stack, error) {
	mvn := f.preferWrapperScript("mvnw", "mvn")
	return newJavaStack("maven", mvn+" compile", mvn+" test"), nil
}

func detectGradleStack(f projectDir) (stack, error) {
	gradle := f.preferWrapperScript("gradlew", "gradle")
	return newJavaStack("gradle", gradle+" assemble", gradle+" test"), nil
}

// preferWrapperScript returns script, which pins the build tool's version, if it exists, and otherwise program.
func (f projectDir) preferWrapperScript(script, program string) string {
	if f.hasFile(script) {
		return "./" + script
	}
	return program
}

func newJavaStack(tool, buildCommand, testCommand string) (s stack) {
	s.commands = []command{{build, buildCommand}, {test, testCommand}}
	globs := []string{"**/src/test/**/*.java", "**/src/test/**/*.kt"}
	s.rules = []ruleTemplate{{tool + "-tests", globs, listTestGuidelines(s)}}
	return s
}
