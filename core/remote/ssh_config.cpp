#include "core/remote/ssh_config.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/base/environment.h"
#include "core/base/text.h"
#include "core/remote/ssh.h"

namespace streamscope {

std::vector<std::string> configuredHosts() {
  std::vector<std::string> hosts;
  std::ifstream file(std::string(environmentVariable("HOME")) + "/.ssh/config");
  for (std::string line; std::getline(file, line);) {
    std::ranges::replace(line, '=', ' ');
    std::istringstream words(line.substr(0, line.find('#')));
    std::string word;
    for (const bool namesHosts = words >> word && sameIgnoringCase(word, "host");
         namesHosts && words >> word;) {
      if (isHost(word) && std::ranges::count(hosts, word) == 0) {  // A pattern is no host.
        hosts.push_back(word);
      }
    }
  }
  return hosts;
}

}  // namespace streamscope
