package scaffold

var dotnetManifests = []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj"}

func detectDotnetStack(f projectDir) (s stack, _ error) {
	var manifests []string
	for _, pattern := range dotnetManifests {
		manifests = append(manifests, f.listMatchingNames(pattern)...)
	}
	if len(manifests) > 1 { // dotnet would require a project argument
		return s, nil
	}
	s.commands = []command{{build, "dotnet build"}, {test, "dotnet test"}, {format, "dotnet format"}}
	return s, nil
}
